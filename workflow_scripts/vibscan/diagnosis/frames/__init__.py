"""The diagnosis of a frame from its measured modes."""
