"""Find damage in structures from their vibration."""
