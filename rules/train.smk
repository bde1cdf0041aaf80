"""The training data and the model of each method: the paper's steps 7 and 8."""


rule complete:
    """Simulate set 2 at one fill, on the method's mesh and at its selected lines only."""
    input:
        scenarios=SCENARIOS.format(set=2),
        band=BAND,
        lines=SELECTED_LINES,
    output:
        directory(COMPLETION),
    log:
        f"{LOGS}/complete/{{method}}/fill{{fill}}.log",
    conda:
        "../envs/vibscan.yaml"
    threads: 1
    priority: TOWARD_MODEL
    params:
        settings=lambda wildcards: uses(
            simulation=STUDY.simulation(method_of(wildcards).mesh),
        ),
        code=code_of("simulate.py"),
    script:
        "../workflow_scripts/simulate.py"


rule train:
    """Train a classifier for each attribute on sets 1 and 2."""
    input:
        records=each_fill(DATASET, set=1, model="fine") + each_fill(COMPLETION),
        lines=SELECTED_LINES,
    output:
        directory(MODEL),
    log:
        f"{LOGS}/train/{{method}}.log",
    conda:
        "../envs/vibscan.yaml"
    threads: 1
    priority: TOWARD_MODEL
    params:
        settings=lambda wildcards: uses(
            network=SETTINGS.network,
            voting=method_of(wildcards).voting,
            seed=SETTINGS.seed,
        ),
        code=code_of("train.py"),
    script:
        "../workflow_scripts/train.py"
