# The frame paper's study: sample each frame, train every method, and score them.

import re
from importlib.util import find_spec

from vibscan.study.frames.tuning import COMPARISONS, trials

ABSENT = "catboost" in SETTINGS.rivals and not find_spec("catboost")
RIVALS = [each for each in SETTINGS.rivals if not (ABSENT and each == "catboost")]
FRAMES = list(SETTINGS.frames)
LEVELS = [f"{level:g}" for level in SETTINGS.noise]
PARTS = ["training", "validation", "test"]
TRAPS = SETTINGS.traps
CASES = TRAPS.cases if TRAPS else None
SAMPLES = {frame: SETTINGS.frames[frame].samples for frame in FRAMES}
GROUPS = {frame: len(STUDY.frames[frame].groups) for frame in FRAMES}
INPUTS = {
    frame: SETTINGS.sampling.modes * (1 + len(STUDY.frames[frame].sensors)) for frame in FRAMES
}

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
FIGURES = expand(f"{PICTURE}_{{what}}.png", frame=FRAMES, what=["losses", "scenarios"])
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


def holding(wildcards, copies=4):
    """The need of a job that reads all of a frame's samples."""
    frame = wildcards.get("frame", FRAMES[0])
    return reading(8e-6 * SAMPLES[frame] * (INPUTS[frame] + GROUPS[frame]), copies)


def learning(frame, network):
    inputs = network.places(INPUTS[frame]) * (network.kernels if network.convolutions else 1)
    weights = network.neurons * (inputs + network.layers * network.neurons + GROUPS[frame])
    return training(network, weights, SAMPLES[frame])


def boosting(wildcards):
    frame = wildcards.frame
    trees = SETTINGS.frames[frame].boosting.rounds * GROUPS[frame]
    return Need(3e-8 * trees * SAMPLES[frame] * INPUTS[frame], 300)


def fitting(wildcards):
    """The need of the fit, which a network's answer does without."""
    cases = answering(wildcards)["cases"] or SETTINGS.counts(wildcards.frame)["test"]
    return Need(1e-3 * cases * GROUPS[wildcards.frame] * (wildcards.method in ("fit", "default")))


def comparing(wildcards):
    """The need of one comparison, as if each trial's network were its largest."""
    tried = trials(wildcards.comparison, SETTINGS.tuning)
    base = SETTINGS.frames[FRAMES[0]].network.model_copy(
        update={"max_epochs": SETTINGS.tuning.max_epochs}
    )
    seconds, megabytes = max(learning(FRAMES[0], base.model_copy(update=each)) for each in tried)
    return Need(len(tried) * seconds, megabytes)


include: "frame_sample.smk"
include: "frame_train.smk"
include: "frame_score.smk"
include: "frame_tuning.smk"


onstart:
    begin()


onsuccess:
    from vibscan.reporting.frame_study_tables import summary
    from vibscan.reporting.tables import read_table

    if planned("tabulate"):
        print(f"\n{summary(read_table(SCORES))}\nTables, figures and models: {RESULTS}/")
        if ABSENT:
            print(
                "CatBoost is left out, since it is not installed: it is the extra `catboost`."
            )
