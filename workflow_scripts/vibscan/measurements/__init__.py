"""Files of time records and of frequency responses."""
