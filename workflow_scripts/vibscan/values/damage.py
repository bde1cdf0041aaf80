"""The state of a structure: its damage, and its material relative to the description."""

from collections.abc import Mapping
from dataclasses import dataclass


@dataclass(frozen=True, order=True)
class Damage:
    """Pairs of (damage group, fraction lost), by ascending group. No pair means intact.

    The structure numbers its groups from 0, and says what is lost: for a tank, thickness.
    """

    losses: tuple[tuple[int, float], ...] = ()

    @staticmethod
    def of(losses: Mapping[int, float]) -> "Damage":
        """The damage with these losses by group, in any order."""
        return Damage(tuple(sorted((int(g), float(x)) for g, x in losses.items() if x != 0)))

    @property
    def groups(self) -> tuple[int, ...]:
        return tuple(group for group, _ in self.losses)


@dataclass(frozen=True)
class Parameters:
    """Factors on the described Young's modulus and on the densities of solid and liquid.

    The liquid's bulk modulus, which hardly matters, takes the factor of Young's.
    """

    young: float = 1.0
    density: float = 1.0
    liquid_density: float = 1.0


INTACT = Damage()
NOMINAL = Parameters()
