"""Simulators: from a structure and its damage to modes and responses."""
