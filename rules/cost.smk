# The cost of the methods: the paper's §3.1 and §4.9.
#
# A file with `measured` in its name holds times, and so differs from run to run.

TIMING = f"{RESULTS}/timings/{{solver}}_{{mesh}}.zarr"
# As in the paper's Figure 11.
TIMED_FILL = SETTINGS.fills[0]
MAIN = {name: SETTINGS.methods[name] for name in SETTINGS.main_methods}
VARIANTS = [name for name in SETTINGS.methods if name not in MAIN]
# The method whose lines and network stand for the study in Table 3.
LEADING = next((name for name in MAIN if MAIN[name].selection == "search"), next(iter(MAIN)))


TIMED_MESHES = list(dict.fromkeys(["fine", "coarse", *map(cheap_mesh, MAIN.values())]))
COSTED = sorted({path for name in MAIN for path in simulated_for(name)})


rule time_solver:
    """Time a few lines of the direct sweep, or a few scenarios of the reanalysis."""
    input:
        scenarios=SCENARIOS.format(set=1),
        band=BAND.format(fill=TIMED_FILL),
    output:
        directory(TIMING),
    log:
        f"{LOGS}/time_solver/{{solver}}_{{mesh}}.log",
    wildcard_constraints:
        solver="direct|reanalysis",
    group:
        "time_solver"
    conda:
        "../envs/vibscan.yaml"
    threads: 1
    resources:
        **needs(
            lambda wildcards: solving(
                STUDY.tank.changed(mesh=STUDY.meshes[wildcards.mesh]), wildcards.solver, 3, 3
            )
        ),
    params:
        settings=lambda wildcards: uses(
            tank=STUDY.tank.changed(mesh=STUDY.meshes[wildcards.mesh]),
            fill=TIMED_FILL,
            seed=SETTINGS.seed,
        ),
        code=code_of("time_solver.py"),
    script:
        "../workflow_scripts/time_solver.py"


rule time_learning:
    """Time a few epochs of a network, and a few of the search's trees."""
    input:
        model=MODEL.format(method=LEADING),
        records=each_fill(DATASET, set=1, model="fine"),
    output:
        directory(f"{RESULTS}/timings/learning.zarr"),
    log:
        f"{LOGS}/time_learning.log",
    conda:
        "../envs/vibscan.yaml"
    threads: 1
    resources:
        **needs(holding(1), learning(0.3, RECORDS[1], 1)),
    params:
        settings=uses(network=SETTINGS.network),
        code=code_of("time_learning.py"),
    script:
        "../workflow_scripts/time_learning.py"


rule tabulate_costs:
    """Evaluate Equations 1 to 7 on the measured times, for both solvers."""
    input:
        solvers=expand(TIMING, solver=["direct", "reanalysis"], mesh=TIMED_MESHES),
        learning=rules.time_learning.output[0],
        stores=COSTED,
        ranked=BEST_RANKING,
        lines=list(map(lines_of, MAIN)),
    output:
        parameters=f"{TABLES}/table_03_measured_parameters.csv",
        solvers=f"{TABLES}/measured_solvers.csv",
        costs=f"{TABLES}/measured_costs.csv",
        storage=f"{TABLES}/storage.csv",
    log:
        f"{LOGS}/tabulate_costs.log",
    group:
        "finish"
    conda:
        "../envs/vibscan.yaml"
    threads: 1
    resources:
        **needs(),
    params:
        settings=uses(
            sizes={
                "alpha": SETTINGS.split.sets[0] / sum(SETTINGS.split.sets[:2]),
                "n_selection": len(SETTINGS.ranking.methods),
                "n_sa": len(SETTINGS.ranking.fractions),
                "n_folds": SETTINGS.ranking.folds,
                "n_raw": SETTINGS.band.lines,
                "g": SETTINGS.search.generations,
                "p_0": SETTINGS.search.population,
                "n_ds": SCENARIO_COUNT,
                "n_lc": 1,  # one factorisation serves all load cases
                "n_oc": len(SETTINGS.fills),
                "r_train": sum(SETTINGS.split.sets[:2]),
            },
            methods={
                name: {
                    "selection": method.selection,
                    "cheap": cheap_mesh(method),
                    "lines": lines_of(name),
                    "training": training_of(name),
                    "simulated": simulated_for(name),
                }
                for name, method in MAIN.items()
            },
            set1={
                mesh: paths
                for mesh in TIMED_MESHES
                if (paths := each_fill(DATASET, set=1, model=mesh))[0] in COSTED
            },
            leading=LEADING,
            solver=SETTINGS.solver,
        ),
        code=code_of("tabulate_costs.py"),
    script:
        "../workflow_scripts/tabulate_costs.py"


rule draw_costs:
    """Draw the solvers' time and memory, and the comparison of the methods."""
    input:
        solvers=rules.tabulate_costs.output.solvers,
        costs=rules.tabulate_costs.output.costs,
        storage=rules.tabulate_costs.output.storage,
        scores=rules.tabulate_scores.output.macro_f1,
    output:
        **figure_files(11, 14),
    log:
        f"{LOGS}/draw_costs.log",
    group:
        "finish"
    conda:
        "../envs/vibscan.yaml"
    threads: 1
    resources:
        **needs(),
    params:
        settings=uses(variants=VARIANTS),
        code=code_of("draw_costs.py"),
    script:
        "../workflow_scripts/draw_costs.py"
