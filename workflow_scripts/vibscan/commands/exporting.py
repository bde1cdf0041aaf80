"""A study's datasets, for use without this package."""

from pathlib import Path

from tqdm import tqdm

from vibscan.datasets.export import read_index, write_dataset
from vibscan.study.reading import read_study
from vibscan.values.errors import InputError


def export(study: str | Path, out: str | Path) -> dict[str, int]:
    """Write a study's full band as the Zarr dataset `out`, and give the size of each dimension.

    `study` is its folder of results, or its file if those are under results/ in the working
    folder. Its target `full_band` must have been run.
    """
    results = Path(study)
    if results.is_file():
        results = Path("results", read_study([results]).settings.name)
    elif not results.is_dir():
        raise InputError(f"{study}: not found; give a study's file, or its folder in results/")
    parts, described = read_index(results)
    with tqdm(parts, unit="store", delay=2, leave=False) as progress:
        return write_dataset(Path(out), results, progress, described)
