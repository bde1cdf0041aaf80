"""Files of frequency responses."""
