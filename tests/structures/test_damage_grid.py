from itertools import combinations, product

import numpy as np
import pytest

from vibscan.structures.damage_grid import DamageGrid
from vibscan.values.damage import INTACT, Damage
from vibscan.values.errors import InputError

GRID = DamageGrid(levels=10, sectors=8)


def random_case(seed):
    rng = np.random.default_rng(seed)
    grid = DamageGrid(levels=rng.integers(1, 101), sectors=rng.integers(1, 73))
    groups = rng.integers(grid.levels * grid.sectors, size=rng.integers(6))
    return grid, Damage.of({group: rng.integers(1, 990_001) / 1e6 for group in groups})


def test_a_label_names_the_angle_at_which_each_sector_ends():
    damage = Damage(((24, 0.3), (26, 0.6), (47, 0.125)))
    assert GRID.label(damage) == "L4T45(30)T135(60)+L6T360(12.5)"
    assert GRID.parse(" l6 t360(12,5%) + L4T135(60) + L4T45(30)") == damage
    assert GRID.parse("Intact") == GRID.parse("L1T45(0)") == INTACT


def test_labels_round_trip_on_any_grid():
    for grid, damage in map(random_case, range(200)):
        assert grid.parse(grid.label(damage)) == damage


@pytest.mark.parametrize(
    ("label", "message"),
    [
        ("", "write it like"),
        ("L4T45(-30)", "write it like"),
        ("L11T45(30)", "level 11 is outside.*1 to 10"),
        ("L0T45(30)", "level 0 is outside"),
        ("L4T50(30)", "no sector ends at 50°; use T45, T90"),
        ("L4T45(100)", "at most 99 %"),
        ("L4T45(30)+L4T45(60)", "given twice"),
    ],
)
def test_a_bad_label_is_refused_with_its_cure(label, message):
    with pytest.raises(InputError, match=message):
        GRID.parse(label)


def test_the_papers_1280_scenarios_fall_into_140_classes():
    scenarios = {
        Damage.of(dict(zip(groups, losses, strict=True)))
        for first, count in product(range(0, 80, 8), (1, 2))
        for groups in combinations(range(first, first + 8), count)
        for losses in product((0.3, 0.6), repeat=count)
    }
    assert len(scenarios) == 1280
    assert len({GRID.canonical(damage)[0] for damage in scenarios}) == 140


def test_symmetries_turn_and_mirror_the_sectors_centres():
    centres, turns = np.arange(22.5, 360, 45), np.arange(0, 360, 45)[:, None]
    images = np.vstack([centres + turns, turns - centres]) % 360
    assert centres[GRID.symmetries()].tolist() == images.tolist()


@pytest.mark.parametrize("seed", range(10))
def test_every_image_of_a_damage_leads_to_one_representative(seed):
    grid, damage = random_case(seed)

    def mapped(damage, index):
        image, count = grid.symmetries()[index], grid.sectors
        return Damage.of({g - g % count + image[g % count]: x for g, x in damage.losses})

    representative, index = grid.canonical(damage)
    assert mapped(damage, index) == representative
    for other in (grid.sectors // 2, -1):
        assert grid.canonical(mapped(damage, other))[0] == representative
