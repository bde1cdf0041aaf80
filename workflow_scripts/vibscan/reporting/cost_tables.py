"""The cost model on a study's own measurements, and the sizes of its stores."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from vibscan.datasets.store import read_store
from vibscan.reporting.cost import METHOD_NUMBERS, CostParameters, results, total

SOLVERS = ("direct", "reanalysis")


def store_table(paths: Sequence[str]) -> pd.DataFrame:
    """Each dataset's size and simulation time, by path. `disk_bytes` is of the responses alone."""
    import zarr

    rows = {}
    for path in paths:
        # Only the headers are read: the jobs that used the records have verified them.
        records, lines, channels = zarr.open_array(Path(path, "response"), mode="r").shape
        header: Any = zarr.open_group(Path(path), mode="r").attrs["attributes"]
        chunks = filter(Path.is_file, Path(path, "response/c").rglob("*"))
        rows[path] = {
            "records": records,
            "lines": lines,
            "channels": channels,
            "disk_bytes": sum(chunk.stat().st_size for chunk in chunks),
            "seconds": sum(header["seconds"].values()),
        }
    return pd.DataFrame.from_dict(rows, orient="index")


def line_count(path: str) -> int:
    return len(read_store(path, "lines")[0]["lines"])


def storage_table(methods: Mapping[str, Mapping[str, Any]], stores: pd.DataFrame) -> pd.DataFrame:
    """What each method simulates, as stored, and what it trains on, as complex64."""
    rows = []
    for name, method in methods.items():
        training, lines = stores.loc[method["training"]], line_count(method["lines"])
        values = lines * (training["records"] * training["channels"]).sum()
        rows.append(
            {
                "method": name,
                "lines": lines,
                "simulated_mb": stores.loc[method["simulated"], "disk_bytes"].sum() / 1e6,
                "training_mb": values * np.dtype(np.complex64).itemsize / 1e6,
            }
        )
    return pd.DataFrame(rows)


def own_parameters(
    sizes: Mapping[str, Any], solver: str, line_seconds: tuple[float, float], lines: tuple[int, int]
) -> CostParameters:
    """Table 3 from the seconds of a line on the fine and the cheap mesh, and two counts of lines.

    The counts are of Methods 2 and 3, and `sizes` holds the parameters that no solver changes.
    """
    fine, cheap = line_seconds
    # The reanalysis solves for a scenario's modes, whatever the number of lines read from them.
    beta_1, beta_2 = (count / sizes["n_raw"] if solver == "direct" else 1 for count in lines)
    return CostParameters(**sizes, t_fm=fine, xi=cheap / fine, beta_1=beta_1, beta_2=beta_2)


def parameter_table(parameters: Mapping[str, CostParameters]) -> pd.DataFrame:
    """The parameters and the equations' results, with a column for each solver."""
    columns = {solver: asdict(each) | results(each) for solver, each in parameters.items()}
    return pd.DataFrame(columns).rename_axis("symbol").reset_index()


def method_cost(parameters: CostParameters, selection: str) -> dict[str, float]:
    share = total(parameters, METHOD_NUMBERS[selection])
    return {"modelled_seconds": share * parameters.t_1, "share_of_t_1": share}
