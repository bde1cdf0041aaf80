"""The patches of a tank's wall: their labels and their symmetries."""

import re

import numpy as np
from pydantic import Field

from vibscan.values.damage import INTACT, Damage
from vibscan.values.errors import InputError
from vibscan.values.settings import Settings

_NUMBER = r"\d+(?:\.\d+)?"
_PATCH = rf"T({_NUMBER})\(({_NUMBER})%?\)"
_LEVEL = rf"L(\d{{1,9}})((?:{_PATCH})+)"
MAX_LOSS = 0.99


class DamageGrid(Settings):
    """Equal patches. Level 1 is at the base, and sector 1 starts at 0°."""

    levels: int = Field(10, ge=1, le=100, description="Bands of equal height.")
    sectors: int = Field(8, ge=1, le=72, description="Sectors of equal angle.")

    def group(self, level: int, sector: int) -> int:
        """The damage group of a patch; level and sector count from 1."""
        return (level - 1) * self.sectors + sector - 1

    def patch(self, group: int) -> tuple[int, int]:
        """The level and the sector of a damage group, counted from 1."""
        return group // self.sectors + 1, group % self.sectors + 1

    def label(self, damage: Damage) -> str:
        """Such as ``L4T45(30)T135(60)+L6T90(30)``: T is the angle at which a sector ends."""
        levels: dict[int, str] = {}
        for group, loss in damage.losses:
            level, sector = self.patch(group)
            patch = f"T{self._end(sector):g}({round(100 * loss, 4):g})"
            levels[level] = levels.get(level, f"L{level}") + patch
        return "+".join(levels.values()) or "intact"

    def parse(self, label: str) -> Damage:
        """The damage that a label names, whatever its letter case and spaces."""
        text = "".join(label.split()).upper().replace(",", ".")
        if text == "INTACT":
            return INTACT
        losses: dict[int, float] = {}
        for part in text.split("+"):
            match = re.fullmatch(_LEVEL, part)
            if not match:
                raise InputError(f"damage '{label}': write it like L4T45(30)T135(60)+L6T90(30)")
            level = int(match[1])
            if not 1 <= level <= self.levels:
                raise InputError(
                    f"damage '{label}': level {level} is outside the damage_grid; "
                    f"use 1 to {self.levels}"
                )
            for angle, percent in re.findall(_PATCH, match[2]):
                group = self.group(level, self._sector(float(angle), label))
                if group in losses:
                    raise InputError(f"damage '{label}': L{level}T{angle} is given twice")
                if float(percent) > 100 * MAX_LOSS:
                    raise InputError(
                        f"damage '{label}': the loss must be at most {100 * MAX_LOSS:g} %"
                    )
                losses[group] = round(float(percent) / 100, 12)
        return Damage.of(losses)

    def symmetries(self) -> np.ndarray:
        """The sector (from 0) that each rotation, then each mirror, makes of each: [map, sector].

        Rotation k adds k sectors to an angle; mirror k subtracts the angle from k sectors.
        """
        turns, sectors = np.ogrid[: self.sectors, : self.sectors]
        return np.vstack([turns + sectors, turns - 1 - sectors]) % self.sectors

    def canonical(self, damage: Damage) -> tuple[Damage, int]:
        """The representative of the damage's symmetry class, and the map that leads to it."""
        split = [(divmod(group, self.sectors), loss) for group, loss in damage.losses]
        return min(
            (Damage.of({row * self.sectors + image[old]: x for (row, old), x in split}), index)
            for index, image in enumerate(self.symmetries().tolist())
        )

    def _end(self, sector: int) -> float:
        return round(360 * sector / self.sectors, 2)

    def _sector(self, angle: float, label: str) -> int:
        ends = [self._end(sector + 1) for sector in range(self.sectors)]
        for sector, end in enumerate(ends, start=1):
            if abs(end - angle) <= 0.5:
                return sector
        choices = ", ".join(f"T{end:g}" for end in ends)
        raise InputError(f"damage '{label}': no sector ends at {angle:g}°; use {choices}")
