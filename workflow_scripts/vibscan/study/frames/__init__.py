"""The frame paper's study."""
