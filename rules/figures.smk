"""The tank paper's Figures 1 to 10, 12 and 13. Only `solve_examples` computes anything."""


EXAMPLE = f"{RESULTS}/examples/{{mesh}}.zarr"
EXAMPLES = {mesh: EXAMPLE.format(mesh=mesh) for mesh in ("fine", "coarse")}
EXAMPLE_FILL = min(filter(None, SETTINGS.fills), default=0.0)

FIGURE_CATEGORIES = {
    "figure_01_rule_graph": "Method",
    "figure_02_tank": "Tank",
    "figure_03_sensors_and_grid": "Tank",
    "figure_04_meshes": "Tank",
    "figure_05_frequencies": "Tank",
    "figure_06_responses": "Tank",
    "figure_07_rankings": "Selection of lines",
    "figure_08_search_grid": "Selection of lines",
    "figure_09_search_progress": "Selection of lines",
    "figure_10_selected_lines": "Selection of lines",
    "figure_12_confusion": "Scores",
    "figure_13_class_scores": "Scores",
}


def figure_files(*numbers):
    """The outputs of these figures: the PNGs, marked for the report, and the PDFs."""
    names = [name for name in FIGURE_CATEGORIES if int(name.split("_")[1]) in numbers]
    pictures = {
        name: report(
            f"{RESULTS}/figures/{name}.png",
            caption=f"captions/{name}.rst",
            category=FIGURE_CATEGORIES[name],
            labels={"Figure": name.removeprefix("figure_").replace("_", " ")},
        )
        for name in names
    }
    return pictures | {"pdf": [f"{RESULTS}/figures/{name}.pdf" for name in names]}


def rules_behind(files):
    """The rules that lead to these files, with their number of jobs and the rules they read."""
    graph, seen = {}, set()

    def visit(file):
        maker = next(each for each in workflow.rules if each.is_producer(file))
        wildcards = maker.get_wildcards(file)
        if (job := (maker.name, *sorted(wildcards.items()))) not in seen:
            seen.add(job)
            reads = {visit(each) for each in maker.expand_input(wildcards)[0]}
            summary = " ".join((maker.docstring or "").split())
            entry = graph.setdefault(maker.name, {"summary": summary, "jobs": 0, "reads": []})
            entry.update(jobs=entry["jobs"] + 1, reads=sorted({*entry["reads"], *reads}))
        return maker.name

    for file in files:
        visit(file)
    return graph


def shown_searches():
    """The first search, a main method's if there is one, and its like by each other guidance."""
    searches = {}
    for name in (*SETTINGS.main_methods, *SETTINGS.methods):
        method = SETTINGS.methods[name]
        first = SETTINGS.methods[next(iter(searches.values()), name)]
        if method.selection == "search" and method.mesh == first.mesh:
            searches.setdefault(method.guidance or SETTINGS.search.guidance, name)
    return searches


def shown_tests():
    """Pairs of (method, condition) for Figure 12. Two conditions fit beside one method only."""
    methods = [
        name
        for name in SETTINGS.main_methods
        if LEADING_ATTRIBUTE in (SETTINGS.methods[name].attributes or [LEADING_ATTRIBUTE])
    ]
    given = SETTINGS.evaluation.conditions
    varied = {name: c.mesh + c.formulation + bool(c.material) for name, c in given.items()}
    by_harshness = sorted(given, key=lambda name: (varied[name], given[name].material, name))
    mildest, harshest = by_harshness[0], by_harshness[-1]
    conditions = [harshest] if len(methods) > 1 or mildest == harshest else [mildest, harshest]
    return [(method, condition) for method in methods for condition in conditions]


SHOWN_SEARCHES, SHOWN_TESTS = shown_searches(), shown_tests()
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
    conda:
        "../envs/vibscan.yaml"
    threads: 1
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
    conda:
        "../envs/vibscan.yaml"
    threads: 1
    params:
        settings=uses(
            tank=STUDY.tank,
            graph=rules_behind([rules.tabulate_scores.output.macro_f1]),
            searches=list(SHOWN_SEARCHES.items()),
            tests=SHOWN_TESTS,  # Snakemake sees no change in the order of inputs
            pool=SETTINGS.search.pool,
            attribute=LEADING_ATTRIBUTE,
            left_out=[str(path) for path in figure_files(*LEFT_OUT)["pdf"]],
        ),
        code=code_of("draw_results.py"),
    script:
        "../workflow_scripts/draw_results.py"


DRAWN = [*rules.draw_tank.output, *rules.draw_results.output]
