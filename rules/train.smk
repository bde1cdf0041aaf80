# The model of each method: the paper's steps 7 and 8.


rule train:
    """Train a classifier for each attribute on sets 1 and 2."""
    input:
        records=lambda wildcards: training_of(wildcards.method),
        lines=lambda wildcards: lines_of(wildcards.method),
    output:
        directory(MODEL),
    log:
        f"{LOGS}/train/{{method}}.log",
    priority: TOWARD_MODEL
    conda:
        "../envs/vibscan.yaml"
    threads: 1
    resources:
        **needs(
            holding(1, 2), learning(max(SETTINGS.ranking.fractions), RECORDS[1] + RECORDS[2], 4)
        ),
    params:
        settings=lambda wildcards: uses(
            network=SETTINGS.network,
            method={
                "voting": method_of(wildcards).voting,
                "attributes": method_of(wildcards).attributes,
                "trained_fills": method_of(wildcards).fills,
                "losses": SETTINGS.losses,
            },
            seed=SETTINGS.seed,
        ),
        code=code_of("train.py"),
    script:
        "../workflow_scripts/train.py"
