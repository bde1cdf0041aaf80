"""Immutable values that carry data between stages."""
