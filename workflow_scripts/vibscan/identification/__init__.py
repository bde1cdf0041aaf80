"""Frequencies, damping and shapes from a record of the response alone."""
