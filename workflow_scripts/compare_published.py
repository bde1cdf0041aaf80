"""Put our values beside the paper's, and decide its claims."""

import numpy as np

from vibscan.datasets.store import read_store
from vibscan.reporting import claims, published
from vibscan.reporting.cost_tables import SOLVERS
from vibscan.reporting.tables import read_table, write_table
from vibscan.study.jobs import running

with running(globals()["snakemake"]) as job:
    tables = {name: read_table(path) for name, path in job.input.items() if name != "search"}
    histories = [read_store(path, "lines")[0]["best_fitness"] for path in job.input.search]
    printed = published.published_values()
    scores = published.our_scores(tables, np.ravel(histories))
    costs = {solver: published.our_costs(tables, solver) for solver in SOLVERS}
    values = {key: value for key, (value, _) in scores.items()}
    write_table(job.output.published, published.score_comparison(printed, scores))
    write_table(job.output.published_costs, published.cost_comparison(printed, costs))
    write_table(job.output.claims, claims.claim_table(claims.score_claims(printed, values)))
    timed = claims.cost_claims(printed, costs["direct"])
    write_table(job.output.cost_claims, claims.claim_table(timed))
