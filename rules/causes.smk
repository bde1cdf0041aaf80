# Why the scores differ from the paper's: the target `causes`.

from vibscan.study.study import CAUSES

MODES = f"{RESULTS}/causes/modes/{{condition}}/fill{{fill}}.zarr"
# More draws of the noise would cost memory, and change no conclusion.
CAUSE_REPEATS = min(SETTINGS.evaluation.repeats, 5)


rule simulate_modes:
    """Solve every scenario at one fill under one cause, and keep the modes."""
    input:
        BAND,
    output:
        directory(MODES),
    log:
        f"{LOGS}/simulate_modes/{{condition}}/fill{{fill}}.log",
    conda:
        "../envs/vibscan.yaml"
    threads: 1
    resources:
        **needs(solving_fine(SCENARIO_COUNT)),
    params:
        settings=lambda wildcards: uses(
            simulation=STUDY.disturbed(CAUSES[wildcards.condition]),
            losses=SETTINGS.losses,
            band=SETTINGS.band,
        ),
        code=code_of("simulate_modes.py"),
    script:
        "../workflow_scripts/simulate_modes.py"


rule separate_causes:
    """Score the level under each cause, with the sets split by scenario or by symmetry class."""
    input:
        **{condition: each_fill(MODES, condition=condition) for condition in CAUSES},
    output:
        f"{RESULTS}/causes/by_{{split,scenario|class}}.csv",
    log:
        f"{LOGS}/separate_causes/{{split}}.log",
    conda:
        "../envs/vibscan.yaml"
    threads: 1
    resources:
        **needs(holding(1, 2, 3), learning(0.3, RECORDS[1] + RECORDS[2], 2 * len(CAUSES))),
    params:
        settings=lambda wildcards: experiment(wildcards.split),
        code=code_of("find_causes.py"),
    script:
        "../workflow_scripts/find_causes.py"


rule attempt_the_paper:
    """Try other features, no damping and each mesh's own axis; test the best on validation."""
    input:
        nominal=each_fill(MODES, condition="nominal"),
        disturbed=each_fill(MODES, condition="disturbed"),
    output:
        f"{TABLES}/attempts.csv",
    log:
        f"{LOGS}/attempt_the_paper.log",
    conda:
        "../envs/vibscan.yaml"
    threads: 1
    resources:
        **needs(holding(1, 2, 3), learning(0.3, RECORDS[1] + RECORDS[2], 16)),
    params:
        settings=experiment("scenario"),
        code=code_of("find_causes.py"),
    script:
        "../workflow_scripts/find_causes.py"


rule tabulate_causes:
    input:
        expand(rules.separate_causes.output, split=["scenario", "class"]),
    output:
        f"{TABLES}/causes.csv",
    log:
        f"{LOGS}/tabulate_causes.log",
    conda:
        "../envs/vibscan.yaml"
    threads: 1
    resources:
        **needs(),
    params:
        code=code_of("join_tables.py"),
    script:
        "../workflow_scripts/join_tables.py"


rule causes:
    input:
        rules.tabulate_causes.output,
        rules.attempt_the_paper.output,
