"""Evaluate the cost model on the study's own times, and measure its stores."""

import pandas as pd

from vibscan.datasets.store import read_store
from vibscan.reporting import cost_tables
from vibscan.reporting.cost import CostParameters
from vibscan.reporting.tables import write_table
from vibscan.study.jobs import running

with running(globals()["snakemake"]) as job:
    given = job.params.settings
    methods, stores = given["methods"], cost_tables.store_table(job.input.stores)
    sizes = given["sizes"] | read_store(job.input.learning, "timing")[1]
    solvers = pd.DataFrame(read_store(path, "timing")[1] for path in job.input.solvers)
    seconds = solvers.set_index(["solver", "mesh"])["record_seconds"].to_dict()
    # The study's own solver has been timed on all of set 1, with its set-up and its symmetries.
    for mesh, paths in given["set1"].items():
        spent = stores.loc[paths].sum()
        seconds[given["solver"], mesh] = spent["seconds"] / spent["records"]
    ranked = cost_tables.line_count(job.input.ranked)

    def parameters(solver: str, method: dict) -> CostParameters:
        fine, cheap = (seconds[solver, mesh] / sizes["n_raw"] for mesh in ("fine", method["cheap"]))
        lines = cost_tables.line_count(method["lines"])
        counts = lines if method["selection"] == "ranking" else ranked, lines
        return cost_tables.own_parameters(sizes, solver, (fine, cheap), counts)

    costs = pd.DataFrame(
        {"method": name, "solver": solver}
        | cost_tables.method_cost(parameters(solver, method), method["selection"])
        | {"simulated_seconds": stores.loc[method["simulated"], "seconds"].sum()}
        for name, method in methods.items()
        for solver in cost_tables.SOLVERS
    )
    costs.loc[costs["solver"] != given["solver"], "simulated_seconds"] = None
    leading = {each: parameters(each, methods[given["leading"]]) for each in cost_tables.SOLVERS}
    write_table(job.output.parameters, cost_tables.parameter_table(leading))
    write_table(job.output.solvers, solvers)
    write_table(job.output.costs, costs)
    write_table(job.output.storage, cost_tables.storage_table(methods, stores))
