# The robust method: its library, its scores on set 3, and its own targets.

ROBUST_CONDITIONS = SETTINGS.robust_conditions
LIBRARY = f"{RESULTS}/robust/libraries/fill{{fill}}.zarr"
# `sample` is the study's, and `all` every record of set 3.
ANSWERS = f"{RESULTS}/robust/{{scope,sample|all}}/{{condition}}"
TRIALS = SETTINGS.robustness


rule tabulate_library:
    """Simulate the robust method's library at one fill."""
    input:
        BAND,
    output:
        directory(LIBRARY),
    log:
        f"{LOGS}/tabulate_library/fill{{fill}}.log",
    conda:
        "../envs/vibscan.yaml"
    threads: 1
    resources:
        **needs(solving_fine(500), diagnosing(0)),
    params:
        settings=uses(tank=FINE_TANK),
        code=code_of("tabulate_library.py"),
    script:
        "../workflow_scripts/tabulate_library.py"


rule diagnose_sample:
    """Diagnose records of set 3 at one fill, by fitting the physics to each."""
    input:
        library=LIBRARY,
        records=DATASET.format(set=3, model="{condition}", fill="{fill}"),
    output:
        f"{ANSWERS}/fill{{fill}}.csv",
    log:
        f"{LOGS}/diagnose_sample/{{scope}}/{{condition}}/fill{{fill}}.log",
    conda:
        "../envs/vibscan.yaml"
    threads: 1
    resources:
        **needs(
            reading(MEGABYTES[3] / len(SETTINGS.fills)),
            lambda wildcards: diagnosing(
                min(records_at_a_fill(wildcards), RECORDS[3] / len(SETTINGS.fills))
                * (1 + len(SETTINGS.evaluation.snr_db))
            ),
        ),
    params:
        settings=lambda wildcards: uses(
            tank=STUDY.tank,
            losses=SETTINGS.losses,
            count=records_at_a_fill(wildcards),
            place=SETTINGS.fills.index(float(wildcards.fill)),
            attribute=LEADING_ATTRIBUTE,
            snr_db=SETTINGS.evaluation.snr_db,
            seed=SETTINGS.seed,
        ),
        code=code_of("diagnose_sample.py"),
    script:
        "../workflow_scripts/diagnose_sample.py"


rule score_robust:
    """Label the diagnoses as the paper does, and count them."""
    input:
        each_fill(rules.diagnose_sample.output),
    output:
        every=directory(f"{ANSWERS}/evaluation.zarr"),
        single_patch=directory(f"{ANSWERS}/single_patch.zarr"),
        overview=f"{ANSWERS}/overview.csv",
    log:
        f"{LOGS}/score_robust/{{scope}}/{{condition}}.log",
    group:
        "finish"
    conda:
        "../envs/vibscan.yaml"
    threads: 1
    resources:
        **needs(),
    params:
        settings=uses(grid=STUDY.tank.damage_grid, losses=SETTINGS.losses, seed=SETTINGS.seed),
        code=code_of("score_robust.py"),
    script:
        "../workflow_scripts/score_robust.py"


rule tabulate_robust:
    """Gather the robust method's verdicts and scores."""
    input:
        lambda wildcards: each_robust(rules.score_robust.output.overview, wildcards.scope),
    output:
        f"{TABLES}/robust_{{scope,sample|all}}.csv",
    log:
        f"{LOGS}/tabulate_robust/{{scope}}.log",
    group:
        "finish"
    conda:
        "../envs/vibscan.yaml"
    threads: 1
    resources:
        **needs(),
    params:
        code=code_of("join_tables.py"),
    script:
        "../workflow_scripts/join_tables.py"


rule robust_all:
    """The robust method on every record of set 3, once at each noise level."""
    input:
        f"{TABLES}/robust_all.csv",


rule try_robustness:
    """Diagnose simulated tanks that differ from the model, at one fill."""
    input:
        LIBRARY,
    output:
        f"{RESULTS}/robust/trials/fill{{fill}}.csv",
    log:
        f"{LOGS}/try_robustness/fill{{fill}}.log",
    conda:
        "../envs/vibscan.yaml"
    threads: 1
    resources:
        **needs(
            solving_fine(TRIALS.healthy + 10 * TRIALS.damaged),
            diagnosing((TRIALS.healthy + 10 * TRIALS.damaged) / len(TRIALS.fills)),
        ),
    params:
        settings=uses(
            tank=FINE_TANK,
            band=SETTINGS.band,
            losses=SETTINGS.losses,
            healthy=ceil(TRIALS.healthy / len(TRIALS.fills)),
            damaged=ceil(TRIALS.damaged / len(TRIALS.fills)),
            seed=SETTINGS.seed,
        ),
        code=code_of("try_robustness.py"),
    script:
        "../workflow_scripts/try_robustness.py"


rule robustness:
    """Healthy records, states off the paper's grid, and faults of measurement."""
    input:
        expand(rules.try_robustness.output, fill=TRIALS.fills),
    output:
        f"{TABLES}/robustness.csv",
    log:
        f"{LOGS}/robustness.log",
    conda:
        "../envs/vibscan.yaml"
    threads: 1
    resources:
        **needs(),
    params:
        code=code_of("tabulate_robustness.py"),
    script:
        "../workflow_scripts/tabulate_robustness.py"


rule map_detectability:
    """Find the smallest loss that would be detected in each patch."""
    input:
        libraries=each_fill(LIBRARY),
        bands=each_fill(BAND),
    output:
        f"{TABLES}/detectability.csv",
    log:
        f"{LOGS}/map_detectability.log",
    conda:
        "../envs/vibscan.yaml"
    threads: 1
    resources:
        **needs(diagnosing(len(SETTINGS.fills))),
    params:
        settings=uses(tank=FINE_TANK, seed=SETTINGS.seed),
        code=code_of("map_detectability.py"),
    script:
        "../workflow_scripts/map_detectability.py"


rule detectability:
    """Draw that map."""
    input:
        rules.map_detectability.output,
    output:
        png=f"{RESULTS}/figures/detectability.png",
        pdf=f"{RESULTS}/figures/detectability.pdf",
    log:
        f"{LOGS}/detectability.log",
    conda:
        "../envs/vibscan.yaml"
    threads: 1
    resources:
        **needs(),
    params:
        settings=uses(tank=STUDY.tank),
        code=code_of("draw_detectability.py"),
    script:
        "../workflow_scripts/draw_detectability.py"
