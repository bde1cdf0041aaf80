"""The frame paper's study: sample each frame, train every method, and score them."""

import re
from importlib.util import find_spec

from vibscan.study.frames.tuning import COMPARISONS

ABSENT = "catboost" in SETTINGS.rivals and not find_spec("catboost")
RIVALS = [each for each in SETTINGS.rivals if not (ABSENT and each == "catboost")]
FRAMES = list(SETTINGS.frames)
LEVELS = [f"{level:g}" for level in SETTINGS.noise]
PARTS = ["training", "validation", "test"]
TRAPS = SETTINGS.traps
CASES = TRAPS.cases if TRAPS else None

DATASET = {part: f"{RESULTS}/datasets/{{frame}}/{part}.zarr" for part in PARTS}
SPOT_CHECK = f"{TABLES}/spot_check_{{frame}}.csv"
NETWORK = f"{RESULTS}/models/{{frame}}/{{method}}_{{noise}}.zarr"
PROPOSER = f"{RESULTS}/models/{{frame}}/default.zarr"
ANSWERS = f"{RESULTS}/answers/{{frame}}/{{method}}/{{condition}}_{{noise}}.zarr"
TRIALS = f"{RESULTS}/tuning/{{comparison}}.csv"
SCORES = f"{TABLES}/scores.csv"
PICTURE = f"{RESULTS}/figures/{{frame}}"

ANSWERED = expand(
    ANSWERS, frame=FRAMES, method=[*RIVALS, "default"], condition="plain", noise=LEVELS
)
if TRAPS:
    ANSWERED += expand(
        ANSWERS, frame=FRAMES, method="fit", condition="plain", noise=LEVELS
    ) + expand(
        ANSWERS,
        frame=FRAMES,
        method=[*{"dcnn"}.intersection(RIVALS), "fit", "default"],
        condition=["shuffled", "additive", "stiffness"],
        noise=f"{TRAPS.noise:g}",
    )

DATASETS = expand([*DATASET.values(), SPOT_CHECK], frame=FRAMES)
FIGURES = expand(PICTURE + "_{what}.png", frame=FRAMES, what=["losses", "scenarios"])
ALL = [SCORES, *FIGURES]


wildcard_constraints:
    frame="|".join(map(re.escape, FRAMES)),
    noise="|".join(map(re.escape, LEVELS)),
    condition="plain|shuffled|additive|stiffness",
    comparison="|".join(COMPARISONS),


def described(frame):
    return STUDY.frames[frame].model_dump(exclude_defaults=True)


def model_of(wildcards):
    return {"fit": [], "default": PROPOSER}.get(wildcards.method, NETWORK)


def answering(wildcards):
    whole = wildcards.condition == "plain" and wildcards.method != "fit"
    return uses(
        frame=described(wildcards.frame),
        most=SETTINGS.sampling.most,
        cases=None if whole else CASES,
        stiffness=TRAPS.stiffness if wildcards.condition == "stiffness" else 0,
        seed=SETTINGS.seed,
    )


def withdraw():
    withdraw_due()


def summarise():
    from vibscan.reporting.frame_study_tables import summary
    from vibscan.reporting.tables import read_table

    if any(job.rule.name == "tabulate" for job in workflow.dag.jobs):
        print(f"\n{summary(read_table(SCORES))}\nTables, figures and models: {RESULTS}/")
        if ABSENT:
            print("CatBoost is left out, since it is not installed: uv sync --extra catboost")


rule sample:
    """Draw one frame's damaged states, and solve for their modes."""
    output:
        **{part: directory(path) for part, path in DATASET.items()},
    log:
        f"{LOGS}/sample/{{frame}}.log",
    conda:
        "../envs/vibscan.yaml"
    threads: 1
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
    conda:
        "../envs/vibscan.yaml"
    threads: 1
    priority: 2
    params:
        settings=lambda wildcards: uses(
            frame=described(wildcards.frame), count=SETTINGS.spot_check, seed=SETTINGS.seed
        ),
        code=code_of("frames/check_samples.py"),
    script:
        "../workflow_scripts/frames/check_samples.py"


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
    conda:
        "../envs/vibscan.yaml"
    threads: 1
    priority: 1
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
    conda:
        "../envs/vibscan.yaml"
    threads: 1
    priority: 1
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
    params:
        settings=lambda wildcards: uses(
            boosting=SETTINGS.frames[wildcards.frame].boosting, seed=SETTINGS.seed
        ),
        code=code_of("frames/boost.py"),
    script:
        "../workflow_scripts/frames/boost.py"


rule answer:
    """Answer the test cases under one condition with a network, the fit, or both."""
    input:
        test=DATASET["test"],
        model=model_of,
    output:
        directory(ANSWERS),
    log:
        f"{LOGS}/answer/{{frame}}/{{method}}/{{condition}}_{{noise}}.log",
    wildcard_constraints:
        method="dfnn|dcnn|fit|default",
    conda:
        "../envs/vibscan.yaml"
    threads: 1
    params:
        settings=answering,
        code=code_of("frames/answer.py"),
    script:
        "../workflow_scripts/frames/answer.py"


rule tabulate:
    """Score every method."""
    input:
        answers=ANSWERED,
        tests=expand(DATASET["test"], frame=FRAMES),
        checks=expand(SPOT_CHECK, frame=FRAMES),
    output:
        scores=report(SCORES, caption="captions/frame_scores.rst", category="Scores"),
        traps=report(
            f"{TABLES}/traps.csv", caption="captions/frame_traps.rst", category="Scores"
        ),
        scenarios=f"{TABLES}/scenarios.csv",
        costs=f"{TABLES}/costs.csv",
        losses=f"{TABLES}/losses.csv",
    log:
        f"{LOGS}/tabulate.log",
    conda:
        "../envs/vibscan.yaml"
    threads: 1
    params:
        settings=uses(
            frames={frame: described(frame) for frame in FRAMES},
            counted_from=SETTINGS.counted_from,
            cases=CASES,
        ),
        code=code_of("frames/tabulate_answers.py"),
    script:
        "../workflow_scripts/frames/tabulate_answers.py"


rule draw:
    """One frame's loss curves and five scenarios."""
    input:
        rules.tabulate.output.losses,
        rules.tabulate.output.scenarios,
    output:
        losses=report(
            f"{PICTURE}_losses.png", caption="captions/frame_losses.rst", category="Figures"
        ),
        scenarios=report(
            f"{PICTURE}_scenarios.png",
            caption="captions/frame_scenarios.rst",
            category="Figures",
        ),
        pdf=[f"{PICTURE}_losses.pdf", f"{PICTURE}_scenarios.pdf"],
    log:
        f"{LOGS}/draw/{{frame}}.log",
    conda:
        "../envs/vibscan.yaml"
    threads: 1
    params:
        settings=uses(counted_from=SETTINGS.counted_from),
        code=code_of("frames/draw_frame.py"),
    script:
        "../workflow_scripts/frames/draw_frame.py"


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
    params:
        code=code_of("frames/join_tuning.py"),
    script:
        "../workflow_scripts/frames/join_tuning.py"
