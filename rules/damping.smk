# The damping paper's study: train both variants of EFDD, and score every method.

VARIANTS = ["grid-weight", "step-wise"]
TRAINED_BY = {"step-wise-with-band": "step-wise"} | {each: each for each in VARIANTS}
METHODS = ["efdd", "step-wise-with-band", "step-wise", "grid-weight", "era-next", "likelihood"]

EXAMPLES = f"{RESULTS}/examples/{{excitation}}/{{variant}}.zarr"
MODEL = f"{RESULTS}/models/{{excitation}}/{{variant}}.zarr"
ESTIMATES = f"{RESULTS}/estimates/{{excitation}}/{{method}}.csv"
SCORES = f"{TABLES}/scores.csv"
PICTURES = [
    f"{RESULTS}/figures/figure_{name}"
    for name in (
        "04_step_wise_losses",
        "05_step_wise_frequency",
        "06_step_wise_damping",
        "07_grid_weight_loss",
        "08_grid_weight_damping",
    )
]

RECORDS = SETTINGS.records.count
SAMPLES = SETTINGS.records.seconds * SETTINGS.records.rate
# Records are simulated and used one at a time.
EACH_RECORD = Need(4e-6 * RECORDS * SAMPLES, 5e-4 * SAMPLES + 0.5 * RECORDS)

DATASETS = expand(EXAMPLES, excitation=SETTINGS.excitations, variant=VARIANTS)
FIGURES = expand("{picture}.png", picture=PICTURES)
ALL = [SCORES, *FIGURES]


wildcard_constraints:
    excitation="floors|base",
    variant="|".join(VARIANTS),
    method="|".join(METHODS),


rule prepare_examples:
    """Simulate the training records, and keep only one variant's features and labels."""
    output:
        directory(EXAMPLES),
    log:
        f"{LOGS}/prepare_examples/{{excitation}}/{{variant}}.log",
    priority: 1
    conda:
        "../envs/vibscan.yaml"
    threads: 1
    resources:
        **needs(EACH_RECORD),
    params:
        settings=uses(records=SETTINGS.records, seed=SETTINGS.seed),
        code=code_of("damping/prepare_examples.py"),
    script:
        "../workflow_scripts/damping/prepare_examples.py"


rule train:
    """Train one variant's networks."""
    input:
        EXAMPLES,
    output:
        directory(MODEL),
    log:
        f"{LOGS}/train/{{excitation}}/{{variant}}.log",
    priority: 1
    conda:
        "../envs/vibscan.yaml"
    threads: 1
    resources:
        **needs(training(SETTINGS.training, 5e5, RECORDS, 6), Need(0, RECORDS)),
    params:
        settings=uses(
            training=SETTINGS.training, validation=SETTINGS.validation, seed=SETTINGS.seed
        ),
        code=code_of("damping/train_variant.py"),
    script:
        "../workflow_scripts/damping/train_variant.py"


rule estimate:
    """Simulate the test records, and apply one method to them."""
    input:
        lambda wildcards: expand(
            MODEL, excitation=wildcards.excitation, variant=TRAINED_BY.get(wildcards.method, [])
        ),
    output:
        ESTIMATES,
    log:
        f"{LOGS}/estimate/{{excitation}}/{{method}}.log",
    conda:
        "../envs/vibscan.yaml"
    threads: 1
    resources:
        **needs(EACH_RECORD),
    params:
        settings=uses(records=SETTINGS.records, seed=SETTINGS.seed),
        code=code_of("damping/estimate.py"),
    script:
        "../workflow_scripts/damping/estimate.py"


rule tabulate:
    """Score every method against the integrated system's poles."""
    input:
        estimates=expand(ESTIMATES, excitation=SETTINGS.excitations, method=METHODS),
        models=expand(MODEL, excitation=SETTINGS.excitations, variant=VARIANTS),
    output:
        scores=report(SCORES, caption="captions/damping_scores.rst", category="Scores"),
        estimates=f"{TABLES}/estimates.csv",
        losses=f"{TABLES}/losses.csv",
    log:
        f"{LOGS}/tabulate.log",
    group:
        "finish"
    conda:
        "../envs/vibscan.yaml"
    threads: 1
    resources:
        **needs(),
    params:
        code=code_of("damping/tabulate.py"),
    script:
        "../workflow_scripts/damping/tabulate.py"


rule draw:
    """The paper's Figures 4 to 8."""
    input:
        estimates=rules.tabulate.output.estimates,
        losses=rules.tabulate.output.losses,
    output:
        png=[
            report(file, caption="captions/damping_figures.rst", category="Figures")
            for file in FIGURES
        ],
        pdf=expand("{picture}.pdf", picture=PICTURES),
    log:
        f"{LOGS}/draw.log",
    group:
        "finish"
    conda:
        "../envs/vibscan.yaml"
    threads: 1
    resources:
        **needs(),
    params:
        code=code_of("damping/draw.py"),
    script:
        "../workflow_scripts/damping/draw.py"


onstart:
    begin()


onsuccess:
    from vibscan.reporting.damping_tables import summary
    from vibscan.reporting.tables import read_table

    if planned("tabulate"):
        print(f"\n{summary(read_table(SCORES))}\nTables, figures and models: {RESULTS}/")
