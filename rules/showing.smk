# What the stages figures, cost, tables and report of a tank's study ask for.

from vibscan.study.runs import checksum
from vibscan.study.shown import cheap_mesh, shown_searches, shown_tests, transfer_methods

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
    "figure_11_time_and_memory": "Cost",
    "figure_12_confusion": "Scores",
    "figure_13_class_scores": "Scores",
    "figure_14_methods": "Cost",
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
        maker = maker_of(file)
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


def simulated_for(name):
    """Every dataset that a method needs before its test."""
    searched = [MAIN[name].mesh] if MAIN[name].selection == "search" else []
    return sorted({*training_of(name), *each_fill(DATASET, set=1, model=searched)})


def content_of(path):
    """A file counts by its content, so that a fresh checkout reruns nothing."""
    return checksum(ROOT / path)[:16]


def fresh_causes(wildcards=None):
    """`all` shows the causes while they hold, and never computes them."""
    fresh = all(Path(table).exists() and holds(table) for table in CAUSE_TABLES.values())
    return CAUSE_TABLES if fresh or "causes" in workflow.dag_settings.targets else {}


def listed(table):
    label = Path(table).stem.replace("_", " ")
    return report(str(table), category="Tables", labels={"Table": label.removeprefix("table ")})


def contents(wildcards):
    """All that a study gives its reader. The figures' own rules mark them for the report."""
    files = [
        *rules.tabulate_frequencies.output,
        *rules.tabulate_costs.output,
        *rules.tabulate_paper.output,
        *rules.tabulate_scores.output,
        rules.choose_ranking.output.table,
        *([f"{TABLES}/robust_sample.csv"] if SETTINGS.robust else []),
        *(rules.tabulate_search_grid.output if SETTINGS.search_grid else []),
        *COMPARISON.values(),
        *fresh_causes().values(),
    ]
    tables = [listed(path) if path.endswith(".csv") else path for path in files]
    return [FINDINGS, *tables, *FIGURES]


def report_command(wildcards, output):
    """Snakemake writes a report instead of running jobs, so this takes a second invocation.

    Snakemake tracks no parameter that takes `output`, so moving the study counts as no change.
    """
    command = [sys.executable, "-m", "snakemake", "report_contents", "-s", ROOT / "Snakefile"]
    command += ["--report", output[0], "--report-stylesheet", ROOT / "rules/report.css"]
    if workflow.overwrite_configfiles:
        command += ["--configfile", *workflow.overwrite_configfiles]
    if workflow.config_settings.config_args:
        command += ["--config", *workflow.config_settings.config_args]
    return list(map(str, command))
