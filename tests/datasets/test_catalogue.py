import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from vibscan.datasets.catalogue import scenario_count, tank_catalogue
from vibscan.datasets.split import SplitSettings, split
from vibscan.structures.damage_grid import DamageGrid

PAPER = tank_catalogue(DamageGrid(), [0.6, 0.3])


def test_the_paper_has_1280_scenarios_in_140_classes():
    assert len(set(PAPER.names)) == len(PAPER) == 1280
    assert len(set(PAPER.symmetry_class)) == 140


@pytest.mark.parametrize(
    ("name", "labels"),
    [
        ("L1T45(30)", (1, 1, 1)),
        ("L10T360(60)", (10, 8, 2)),
        ("L4T45(30)T135(60)", (4, 3, 2)),
        ("L4T45(60)T135(30)", (4, 1, 2)),
        ("L7T90(30)T360(30)", (7, 2, 1)),
    ],
)
def test_the_worse_patch_gives_the_labels_and_the_lower_sector_breaks_a_tie(name, labels):
    row = PAPER.names.tolist().index(name)
    assert tuple(PAPER.labels[key][row] for key in ("level", "sector", "severity")) == labels


def test_an_attribute_with_one_class_is_left_out():
    assert list(tank_catalogue(DamageGrid(), [0.5]).labels) == ["level", "sector"]


@settings(derandomize=True, max_examples=25, deadline=None)
@given(
    st.builds(DamageGrid, levels=st.integers(2, 4), sectors=st.integers(1, 7)),
    st.sets(st.sampled_from([0.1, 0.125, 0.5, 0.9]), min_size=1, max_size=3).map(list),
    st.sampled_from(["scenario", "class"]),
    st.integers(0, 99),
)
def test_any_catalogue_is_dealt_out_once(grid, losses, by, seed):
    catalogue = tank_catalogue(grid, losses)
    assert len(set(catalogue.names)) == scenario_count(grid, losses)
    twins = [grid.label(grid.canonical(grid.parse(name))[0]) for name in catalogue.names]
    assert catalogue.symmetry_class.tolist() == twins
    sets = split(catalogue, SplitSettings(by=by), seed)
    assert sorted(np.concatenate([part.names for part in sets.values()])) == sorted(catalogue.names)
    assert not sets[3].validation.any()


@pytest.mark.parametrize("seed", range(5))
def test_the_split_by_scenario_is_stratified(seed):
    sets = split(PAPER, SplitSettings(), seed)
    assert [len(part) for part in sets.values()] == [512, 384, 384]
    assert sets[1].validation.sum() + sets[2].validation.sum() == 256
    for part, share in zip(sets.values(), (0.4, 0.3, 0.3), strict=True):
        for attribute in PAPER.labels:
            owed = share * np.bincount(PAPER.labels[attribute])
            slack = 1 if attribute == "level" else 0.05 * owed + 4
            assert (np.abs(np.bincount(part.labels[attribute]) - owed) <= slack).all()


def test_the_split_by_class_keeps_twins_together():
    sets = split(PAPER, SplitSettings(by="class"), 42)
    parts = [part.take(part.validation == held) for part in sets.values() for held in (0, 1)]
    assert sum(len(set(part.symmetry_class)) for part in parts) == 140
    assert [len(part) for part in sets.values()] == pytest.approx([512, 384, 384], abs=16)
    assert all(len(set(part.labels["level"])) == 10 for part in sets.values())


def test_the_seed_alone_decides_the_split():
    first, again, other = (split(PAPER, SplitSettings(), seed)[3].names for seed in (1, 1, 2))
    assert first.tolist() == again.tolist()
    assert len(set(first) & set(other)) < 0.5 * len(first)
