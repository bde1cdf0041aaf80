"""The test on set 3, and its tables: the paper's step 9."""


def each_evaluation(output):
    pattern = getattr(rules.evaluate.output, output)
    trained = expand(pattern, method=SETTINGS.methods, condition=SETTINGS.evaluation.conditions)
    return trained + each_robust(getattr(rules.score_robust.output, output))


rule evaluate:
    """Test one method under one condition, without noise and at each noise level."""
    input:
        model=MODEL,
        records=each_fill(DATASET, set=3, model="{condition}"),
    output:
        every=directory(f"{RESULTS}/methods/{{method}}/evaluations/{{condition}}.zarr"),
        single_patch=directory(f"{RESULTS}/methods/{{method}}/single_patch/{{condition}}.zarr"),
    log:
        f"{LOGS}/evaluate/{{method}}/{{condition}}.log",
    conda:
        "../envs/vibscan.yaml"
    threads: 1
    params:
        settings=uses(
            snr_db=SETTINGS.evaluation.snr_db,
            repeats=SETTINGS.evaluation.repeats,
            seed=SETTINGS.seed,
        ),
        code=code_of("evaluate.py"),
    script:
        "../workflow_scripts/evaluate.py"


rule tabulate_scores:
    """Write the scores, once every spot check has passed."""
    input:
        evaluations=each_evaluation("every"),
        single_patch=each_evaluation("single_patch"),
        spot_checks=each_fill(SPOT_CHECK),
    output:
        macro_f1=f"{TABLES}/macro_f1.csv",
        accuracy=f"{TABLES}/accuracy.csv",
        balanced_accuracy=f"{TABLES}/balanced_accuracy.csv",
        class_scores=f"{TABLES}/class_scores.csv",
        single_patch=f"{TABLES}/single_patch.csv",
        confusion=directory(f"{TABLES}/confusion"),
        summary=f"{RESULTS}/summary.txt",
    log:
        f"{LOGS}/tabulate_scores.log",
    conda:
        "../envs/vibscan.yaml"
    threads: 1
    params:
        code=code_of("tabulate_scores.py"),
    script:
        "../workflow_scripts/tabulate_scores.py"
