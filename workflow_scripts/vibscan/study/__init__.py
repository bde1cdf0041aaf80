"""A study: its settings, and what its jobs share."""
