"""Find damage in structures from their vibration."""

__version__ = "0.3.0"
