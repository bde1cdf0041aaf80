# What `vibscan export` needs: every set at every line.

from vibscan.datasets.export import INDEX

EXPORTED = [
    (Path(path).relative_to(RESULTS), number, source)
    for number, source in FULL_BAND
    for path in each_fill(DATASET, set=number, model=source)
]


rule full_band:
    """List the datasets of the whole band, once every spot check has passed."""
    input:
        [f"{RESULTS}/{path}" for path, _, _ in EXPORTED],
        SPOT_CHECKS,
    output:
        f"{RESULTS}/{INDEX}",
    log:
        f"{LOGS}/full_band.log",
    conda:
        "../envs/vibscan.yaml"
    threads: 1
    resources:
        **needs(),
    params:
        settings=uses(
            parts=EXPORTED,
            study={
                "study": SETTINGS.name,
                "kind": SETTINGS.kind,
                "seed": SETTINGS.seed,
                "losses": SETTINGS.losses,
            },
        ),
        code=code_of("list_full_band.py"),
    script:
        "../workflow_scripts/list_full_band.py"
