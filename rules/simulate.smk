# Scenarios, bands and datasets: the paper's steps 1 and 2, and the data of steps 8 and 9.


SEARCHED_MESHES = {m.mesh for m in SETTINGS.methods.values() if m.selection == "search"}
# The datasets of the whole band, as (set, mesh or condition).
CHECKED = [
    *((1, mesh) for mesh in sorted({"fine", *SEARCHED_MESHES})),
    *((3, condition) for condition in sorted(SETTINGS.evaluation.conditions)),
]
FULL_BAND = sorted([*CHECKED, *((2, mesh) for number, mesh in CHECKED if number == 1)])


rule split_scenarios:
    """List the damage scenarios and deal them into three sets."""
    output:
        [directory(path) for path in expand(SCENARIOS, set=[1, 2, 3])],
    log:
        f"{LOGS}/split_scenarios.log",
    conda:
        "../envs/vibscan.yaml"
    threads: 1
    resources:
        **needs(Need(1e-3 * SCENARIO_COUNT, 5e-3 * SCENARIO_COUNT)),
    params:
        settings=uses(
            grid=STUDY.tank.damage_grid,
            losses=SETTINGS.losses,
            split=SETTINGS.split,
            seed=SETTINGS.seed,
        ),
        code=code_of("split_scenarios.py"),
    script:
        "../workflow_scripts/split_scenarios.py"


rule find_band:
    """Place one fill's lines around the intact fine model's first frequency."""
    output:
        directory(BAND),
    log:
        f"{LOGS}/find_band/fill{{fill}}.log",
    group:
        "find_band"
    conda:
        "../envs/vibscan.yaml"
    threads: 1
    resources:
        **needs(solving_fine(0)),
    params:
        settings=uses(
            tank=FINE_TANK,
            band=SETTINGS.band,
        ),
        code=code_of("find_band.py"),
    script:
        "../workflow_scripts/find_band.py"


rule simulate:
    """Simulate one set at one fill and every line, on a mesh or under a test condition."""
    input:
        scenarios=SCENARIOS,
        band=BAND,
    output:
        directory(DATASET),
    log:
        f"{LOGS}/simulate/set{{set}}/{{model}}/fill{{fill}}.log",
    priority: lambda wildcards: 0 if wildcards.set == "3" else TOWARD_MODEL
    conda:
        "../envs/vibscan.yaml"
    threads: 1
    resources:
        **needs(lambda wildcards: simulating_set(wildcards.set, wildcards.model)),
    params:
        settings=lambda wildcards: uses(simulation=STUDY.simulation(wildcards.model)),
        code=code_of("simulate.py"),
    script:
        "../workflow_scripts/simulate.py"


rule complete:
    """Simulate set 2 at one fill, on the method's mesh and at its selected lines only."""
    input:
        scenarios=SCENARIOS.format(set=2),
        band=BAND,
        lines=lambda wildcards: lines_of(selector_of(wildcards)),
    output:
        directory(COMPLETION),
    log:
        f"{LOGS}/complete/{{selection}}/fill{{fill}}.log",
    priority: TOWARD_MODEL
    conda:
        "../envs/vibscan.yaml"
    threads: 1
    resources:
        **needs(lambda wildcards: simulating_set(2, SETTINGS.methods[selector_of(wildcards)].mesh)),
    params:
        settings=lambda wildcards: uses(
            simulation=STUDY.simulation(SETTINGS.methods[selector_of(wildcards)].mesh),
        ),
        code=code_of("simulate.py"),
    script:
        "../workflow_scripts/simulate.py"


rule spot_check:
    """Fail the study if one fill's datasets disagree with the direct solver."""
    input:
        [DATASET.format(set=number, model=model, fill="{fill}") for number, model in CHECKED],
    output:
        SPOT_CHECK,
    log:
        f"{LOGS}/spot_check/fill{{fill}}.log",
    conda:
        "../envs/vibscan.yaml"
    threads: 1
    resources:
        **needs(
            reading(MEGABYTES[1] / len(SETTINGS.fills)),
            solving(
                FINE_TANK,
                "direct",
                len(CHECKED) * SETTINGS.spot_check.scenarios,
                SETTINGS.spot_check.lines,
            ),
        ),
    params:
        settings=uses(
            spot_check=SETTINGS.spot_check,
            datasets={
                f"set{number}/{model}": STUDY.simulation(model) for number, model in CHECKED
            },
        ),
        code=code_of("spot_check.py"),
    script:
        "../workflow_scripts/spot_check.py"
