"""Place the frequency lines of one fill."""

from vibscan.datasets.band import Band
from vibscan.datasets.store import write_store
from vibscan.dynamics.natural import first_frequency
from vibscan.structures.tank import Tank
from vibscan.study.jobs import running

with running(globals()["snakemake"]) as job:
    given = job.params.settings
    first = first_frequency(Tank(**given["tank"]), float(job.wildcards.fill))
    hertz = Band(**given["band"]).hertz(first)
    write_store(job.output[0], "band", {"hertz": hertz}, {"first_hertz": float(first)})
    print(f"First frequency {first:.5g} Hz; lines from {hertz[0]:.5g} to {hertz[-1]:.5g} Hz")
