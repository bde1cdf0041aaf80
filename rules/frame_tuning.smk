# The frame paper's comparisons of settings: the target `tuning`.


rule tune:
    """Make one comparison of settings on the first frame."""
    input:
        training=DATASET["training"].format(frame=FRAMES[0]),
        validation=DATASET["validation"].format(frame=FRAMES[0]),
    output:
        TRIALS,
    log:
        f"{LOGS}/tune/{{comparison}}.log",
    conda:
        "../envs/vibscan.yaml"
    threads: 1
    resources:
        **needs(holding, comparing),
    params:
        settings=lambda wildcards: uses(
            tuning=SETTINGS.tuning.model_dump(
                include={"noise", "max_epochs", *COMPARISONS[wildcards.comparison]}
            ),
            network=SETTINGS.frames[FRAMES[0]].network,
            counted_from=SETTINGS.counted_from,
            seed=SETTINGS.seed,
        ),
        code=code_of("frames/tune.py"),
    script:
        "../workflow_scripts/frames/tune.py"


rule tuning:
    """The paper's comparisons of settings, on validation samples."""
    input:
        expand(TRIALS, comparison=COMPARISONS),
    output:
        table=f"{TABLES}/tuning.csv",
        png=f"{RESULTS}/figures/tuning.png",
        pdf=f"{RESULTS}/figures/tuning.pdf",
    log:
        f"{LOGS}/tuning.log",
    conda:
        "../envs/vibscan.yaml"
    threads: 1
    resources:
        **needs(),
    params:
        code=code_of("frames/join_tuning.py"),
    script:
        "../workflow_scripts/frames/join_tuning.py"
