"""The meshes of a study."""

from typing import Literal

from pydantic import Field

from vibscan.structures.meshing import mesh_of
from vibscan.structures.tank import Mesh, Tank
from vibscan.values.settings import Settings

MeshName = Literal["fine", "medium", "coarse", "coarser"]


class Meshes(Settings):
    fine: Mesh | None = Field(None, description="By default the tank's own, or a converged one.")
    medium: Mesh | None = Field(None, description="By default 5/6 of fine around, 3/4 along.")
    coarse: Mesh | None = Field(None, description="By default half of fine each way.")
    coarser: Mesh | None = Field(
        None,
        description="By default 1/3 of fine around, 1/2 along; only for a method that names it.",
    )

    def of(self, tank: Tank) -> dict[str, Mesh]:
        """Each mesh by name, with the defaults worked out for this tank."""
        fine = self.fine or mesh_of(tank)
        return {
            "fine": fine,
            "medium": self.medium or _thinned(fine, tank, 5 / 6, 3 / 4),
            "coarse": self.coarse or _thinned(fine, tank, 1 / 2, 1 / 2),
            "coarser": self.coarser or _thinned(fine, tank, 1 / 3, 1 / 2),
        }


def _thinned(fine: Mesh, tank: Tank, around: float, along: float) -> Mesh:
    grid = tank.damage_grid
    per_sector = max(round(around * fine.around / grid.sectors), -(-8 // grid.sectors))
    return Mesh(
        around=per_sector * grid.sectors,
        along=max(round(along * fine.along), grid.levels, 2),
        radial=fine.radial,
    )
