# A frame study's models.


rule train:
    """Train a DFNN or a DCNN at one level of noise."""
    input:
        training=DATASET["training"],
        validation=DATASET["validation"],
    output:
        directory(NETWORK),
    log:
        f"{LOGS}/train/{{frame}}/{{method}}_{{noise}}.log",
    wildcard_constraints:
        method="dfnn|dcnn",
    priority: 1
    conda:
        "../envs/vibscan.yaml"
    threads: 1
    resources:
        **needs(
            holding,
            lambda wildcards: learning(
                wildcards.frame, SETTINGS.frames[wildcards.frame].architecture(wildcards.method)
            ),
        ),
    params:
        settings=lambda wildcards: uses(
            network=SETTINGS.frames[wildcards.frame].architecture(wildcards.method),
            seed=SETTINGS.seed,
        ),
        code=code_of("frames/train_network.py"),
    script:
        "../workflow_scripts/frames/train_network.py"


rule train_proposer:
    """Train the default method's network."""
    input:
        training=DATASET["training"],
        validation=DATASET["validation"],
    output:
        directory(PROPOSER),
    log:
        f"{LOGS}/train_proposer/{{frame}}.log",
    priority: 1
    conda:
        "../envs/vibscan.yaml"
    threads: 1
    resources:
        **needs(
            lambda wildcards: holding(wildcards, 10),
            lambda wildcards: learning(wildcards.frame, SETTINGS.frames[wildcards.frame].proposer),
        ),
    params:
        settings=lambda wildcards: uses(
            frame=described(wildcards.frame),
            network=SETTINGS.frames[wildcards.frame].proposer,
            seed=SETTINGS.seed,
        ),
        code=code_of("frames/train_proposer.py"),
    script:
        "../workflow_scripts/frames/train_proposer.py"


rule boost:
    """Train XGBoost or CatBoost at one level of noise, and answer the test cases."""
    input:
        **DATASET,
    output:
        directory(ANSWERS),
    log:
        f"{LOGS}/boost/{{frame}}/{{method}}/{{condition}}_{{noise}}.log",
    wildcard_constraints:
        method="xgboost|catboost",
        condition="plain",
    conda:
        "../envs/vibscan.yaml"
    threads: 1
    resources:
        **needs(lambda wildcards: holding(wildcards, 10), boosting),
    params:
        settings=lambda wildcards: uses(
            boosting=SETTINGS.frames[wildcards.frame].boosting, seed=SETTINGS.seed
        ),
        code=code_of("frames/boost.py"),
    script:
        "../workflow_scripts/frames/boost.py"
