import os

# The tests run side by side, one process a core. The libraries read these as they load.
for library in ("OMP", "OPENBLAS", "MKL"):
    os.environ[f"{library}_NUM_THREADS"] = "1"
