# A frame study's datasets.


rule sample:
    """Draw one frame's damaged states, and solve for their modes."""
    output:
        **{part: directory(path) for part, path in DATASET.items()},
    log:
        f"{LOGS}/sample/{{frame}}.log",
    conda:
        "../envs/vibscan.yaml"
    threads: 1
    resources:
        **needs(
            holding,
            lambda wildcards: Need(2e-5 * SAMPLES[wildcards.frame] * GROUPS[wildcards.frame]),
        ),
    params:
        settings=lambda wildcards: uses(
            frame=described(wildcards.frame),
            sampling=SETTINGS.sampling,
            counts=SETTINGS.counts(wildcards.frame),
            seed=SETTINGS.seed,
        ),
        code=code_of("frames/sample.py"),
    script:
        "../workflow_scripts/frames/sample.py"


rule spot_check:
    """Fail the study if one frame's datasets disagree with its whole model."""
    input:
        **DATASET,
    output:
        SPOT_CHECK,
    log:
        f"{LOGS}/spot_check/{{frame}}.log",
    priority: 2
    conda:
        "../envs/vibscan.yaml"
    threads: 1
    resources:
        **needs(holding),
    params:
        settings=lambda wildcards: uses(
            frame=described(wildcards.frame), count=SETTINGS.spot_check, seed=SETTINGS.seed
        ),
        code=code_of("frames/check_samples.py"),
    script:
        "../workflow_scripts/frames/check_samples.py"
