"""The scenario catalogue, its splits, noise and Zarr stores."""
