"""Finite elements, assembly and the sparse solver."""
