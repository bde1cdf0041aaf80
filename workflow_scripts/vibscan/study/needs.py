"""What a job needs of a machine, from the size of its inputs. docs/clusters.md has the method.

Sizes come from the study and not from the files, since a group of jobs is submitted before its
inputs exist.
"""

from collections.abc import Iterable
from math import ceil
from typing import NamedTuple

from vibscan.datasets.conditions import Simulation
from vibscan.dynamics.memory import peak_bytes
from vibscan.dynamics.simulator import Solver
from vibscan.learning.descent import Schedule
from vibscan.structures.tank import Tank


class Need(NamedTuple):
    """Time on one core and peak memory, beyond those of starting Python and its libraries."""

    seconds: float = 0
    megabytes: float = 0


def request(needs: Iterable[Need], attempt: int) -> dict[str, int]:
    """Megabytes and minutes to ask for. Each new attempt doubles both."""
    seconds, megabytes = map(sum, zip(Need(), *needs, strict=True))
    again = 2 ** (attempt - 1)
    # On a cluster, two processes of Snakemake run beside the job's own. Its core may be slow, and
    # its libraries far away on a shared disk.
    return {
        "mem_mb": again * ceil(700 + 1.25 * megabytes),
        "runtime": again * ceil(3 + 3 * seconds / 60),
    }


def reading(megabytes: float, copies: float = 3) -> Need:
    """Of stores of this size, with the copies that the job makes of them."""
    return Need(0.03 * megabytes, copies * megabytes)


def solving(tank: Tank, solver: Solver, records: float, lines: int) -> Need:
    """Of these records of a meshed tank, at a low fill, whose band holds the most modes."""
    assert tank.mesh
    elements = tank.mesh.around * tank.mesh.along
    if solver == "direct":
        seconds = records * lines * 2 * (elements / 5000) ** 1.5
    else:
        seconds = (20 + records) * (0.05 + 3e-5 * elements + 2e-6 * lines * len(tank.channels))
    return Need(seconds, 200 + peak_bytes(tank, solver) / 1e6)


def simulating(simulation: Simulation, records: float, lines: int) -> Need:
    """Of a dataset: its responses, and its dearest mesh."""
    tanks = (simulation.tank.changed(mesh=mesh) for mesh in simulation.meshes)
    seconds, megabytes = max(solving(tank, simulation.solver, records, lines) for tank in tanks)
    return Need(seconds, megabytes + 4 * 8e-6 * records * lines * len(simulation.tank.channels))


def training(schedule: Schedule, weights: float, records: float, networks: int = 1) -> Need:
    """Of networks that each have this many weights. Early stopping seldom takes ten waits."""
    epochs = min(schedule.max_epochs, 10 * schedule.patience)
    # Below some 50,000 weights, a step costs the same.
    seconds = 10 + 1e-10 * networks * epochs * records * (weights + 5e4)
    return Need(seconds, 600 + 1e-4 * networks * weights)
