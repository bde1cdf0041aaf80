"""What a diagnosis may say, of a tank or a frame."""

from typing import Literal

Verdict = Literal["healthy", "damaged", "unknown"]

FALSE_ALARM = 0.001  # the chance that a healthy record is called damaged
