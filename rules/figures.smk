# The tank paper's Figures 1 to 10, 12 and 13. Only `solve_examples` computes anything.


EXAMPLE = f"{RESULTS}/examples/{{mesh}}.zarr"
EXAMPLES = {mesh: EXAMPLE.format(mesh=mesh) for mesh in ("fine", "coarse")}
EXAMPLE_FILL = min(filter(None, SETTINGS.fills), default=0.0)


SHOWN_SEARCHES, SHOWN_TESTS = shown_searches(SETTINGS), shown_tests(SETTINGS)
SHOWN_SEARCH = next((SETTINGS.methods[name] for name in SHOWN_SEARCHES.values()), None)
LEFT_OUT = {
    *([] if SETTINGS.search_grid else [8]),
    *([] if SHOWN_SEARCH else [9, 10]),
    *([] if SHOWN_TESTS else [12, 13]),
}


rule solve_examples:
    """Solve what the figures show of the fine and the coarse model."""
    input:
        band=BAND.format(fill=EXAMPLE_FILL),
    output:
        **{mesh: directory(path) for mesh, path in EXAMPLES.items()},
    log:
        f"{LOGS}/solve_examples.log",
    conda:
        "../envs/vibscan.yaml"
    threads: 1
    resources:
        **needs(solving(FINE_TANK, SETTINGS.solver, 10, LINES)),
    params:
        tanks=uses(**{mesh: STUDY.tank.changed(mesh=STUDY.meshes[mesh]) for mesh in EXAMPLES}),
        settings=uses(
            fills=SETTINGS.fills,
            fill=EXAMPLE_FILL,
            losses=SETTINGS.losses,
            solver=SETTINGS.solver,
        ),
        code=code_of("solve_examples.py"),
    script:
        "../workflow_scripts/solve_examples.py"


rule draw_tank:
    """Draw the tank, its meshes, its frequencies and its responses."""
    input:
        **EXAMPLES,
    output:
        **figure_files(2, 3, 4, 5, 6),
    log:
        f"{LOGS}/draw_tank.log",
    group:
        "finish"
    conda:
        "../envs/vibscan.yaml"
    threads: 1
    resources:
        **needs(solving_fine(0)),
    params:
        settings=uses(tank=STUDY.tank),
        code=code_of("draw_tank.py"),
    script:
        "../workflow_scripts/draw_tank.py"


rule draw_results:
    """Draw the rule graph, the selection of lines and the level's scores."""
    input:
        scores=rules.tabulate_scores.output.macro_f1,  # and so every spot check
        example=EXAMPLES["fine"],
        rankings=rules.choose_ranking.output.table,
        all_lines=rules.judge_all_lines.output[0],
        grid=rules.tabulate_search_grid.output if SETTINGS.search_grid else [],
        searches=[lines_of(name) for name in SHOWN_SEARCHES.values()],
        pooled=search_inputs(SHOWN_SEARCH.mesh)["rankings"] if SHOWN_SEARCH else [],
        evaluations=[
            rules.evaluate.output[0].format(method=method, condition=condition)
            for method, condition in SHOWN_TESTS
        ],
    output:
        **figure_files(*{1, 7, 8, 9, 10, 12, 13} - LEFT_OUT),
    log:
        f"{LOGS}/draw_results.log",
    group:
        "finish"
    conda:
        "../envs/vibscan.yaml"
    threads: 1
    resources:
        **needs(),
    params:
        settings=uses(
            tank=STUDY.tank,
            graph=rules_behind([rules.tabulate_scores.output.macro_f1]),
            searches=list(SHOWN_SEARCHES.items()),
            tests=SHOWN_TESTS,  # Snakemake sees no change in the order of inputs
            pool=SETTINGS.search.pool,
            attribute=LEADING_ATTRIBUTE,
        ),
        code=code_of("draw_results.py"),
    script:
        "../workflow_scripts/draw_results.py"


DRAWN = [*rules.draw_tank.output, *rules.draw_results.output]
