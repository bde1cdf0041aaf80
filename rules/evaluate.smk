# The test on set 3, and its tables: the paper's step 9.

CONDITIONS = list(SETTINGS.evaluation.conditions)
NOISE = uses(
    snr_db=SETTINGS.evaluation.snr_db,
    repeats=SETTINGS.evaluation.repeats,
    seed=SETTINGS.seed,
)
DRAWS = 1 + len(SETTINGS.evaluation.snr_db) * SETTINGS.evaluation.repeats
OWN_CLASSIFIERS = {
    name: own_code(f"methods.{name}.classifier", method.classifier, options=method.options)
    for name, method in SETTINGS.methods.items()
    if method.classifier
}


rule evaluate:
    """Test one method under one condition, without noise and at each noise level."""
    input:
        model=MODEL,
        records=each_fill(DATASET, set=3, model="{condition}"),
    output:
        **scored("methods"),
    log:
        f"{LOGS}/evaluate/{{method}}/{{condition}}.log",
    group:
        "evaluate"
    conda:
        "../envs/vibscan.yaml"
    threads: 1
    resources:
        **needs(holding(3), Need(0.002 * MEGABYTES[3] * DRAWS)),
    params:
        settings=NOISE,
        code=code_of("evaluate.py"),
    script:
        "../workflow_scripts/evaluate.py"


rule evaluate_own:
    """Fit a user's classifier and test it. It could be stored only as a pickle, so it is not."""
    input:
        records=lambda wildcards: training_of(wildcards.method),
        lines=lambda wildcards: lines_of(wildcards.method),
        tests=each_fill(DATASET, set=3, model=CONDITIONS),
    output:
        **scored("classifiers", CONDITIONS),
    log:
        f"{LOGS}/evaluate_own/{{method}}.log",
    conda:
        "../envs/vibscan.yaml"
    threads: 1
    resources:
        **needs(holding(1, 2, 3), Need(sum(MEGABYTES.values()) * (2 + 0.002 * DRAWS))),
    params:
        settings=lambda wildcards: uses(
            classifier=method_of(wildcards).classifier,
            options=method_of(wildcards).options,
            own_code=OWN_CLASSIFIERS[wildcards.method],
            learnt={
                "attributes": method_of(wildcards).attributes,
                "trained_fills": method_of(wildcards).fills,
            },
            tests=[(each, each_fill(DATASET, set=3, model=each)) for each in CONDITIONS],
            noise=NOISE,
            seed=SETTINGS.seed,
        ),
        code=code_of("evaluate_own.py"),
    script:
        "../workflow_scripts/evaluate_own.py"


rule score_predictions:
    """Score a table of predictions from elsewhere under one condition."""
    input:
        each_fill(DATASET, set=3, model="{condition}"),
    output:
        **scored("predictions"),
    log:
        f"{LOGS}/score_predictions/{{method}}/{{condition}}.log",
    group:
        "evaluate"
    conda:
        "../envs/vibscan.yaml"
    threads: 1
    resources:
        **needs(holding(3)),
    params:
        settings=lambda wildcards: uses(
            predictions=STUDY.predictions[wildcards.method][wildcards.condition],
        ),
        code=code_of("score_predictions.py"),
    script:
        "../workflow_scripts/score_predictions.py"


rule tabulate_scores:
    """Write the scores, once every spot check has passed."""
    input:
        evaluations=each_evaluation("every"),
        single_patch=each_evaluation("single_patch"),
        spot_checks=SPOT_CHECKS,
    output:
        **({"single_patch": f"{TABLES}/single_patch.csv"} if SETTINGS.kind == "tank" else {}),
        macro_f1=f"{TABLES}/macro_f1.csv",
        accuracy=f"{TABLES}/accuracy.csv",
        balanced_accuracy=f"{TABLES}/balanced_accuracy.csv",
        class_scores=f"{TABLES}/class_scores.csv",
        confusion=directory(f"{TABLES}/confusion"),
        summary=f"{RESULTS}/summary.txt",
    log:
        f"{LOGS}/tabulate_scores.log",
    group:
        "finish"
    conda:
        "../envs/vibscan.yaml"
    threads: 1
    resources:
        **needs(),
    params:
        code=code_of("tabulate_scores.py"),
    script:
        "../workflow_scripts/tabulate_scores.py"
