"""Structures: geometry, sensors, damage groups and their finite element models."""
