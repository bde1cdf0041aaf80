"""The report, and the start and end of a run."""

import hashlib
import json
import re
import shutil

REPORT = f"{RESULTS}/report.html"
FINDINGS = f"{RESULTS}/findings.rst"
FIGURES = [*DRAWN, *rules.draw_costs.output]
COMPARISON = dict(rules.compare_published.output.items()) if SETTINGS.published else {}
CAUSE_TABLES = {
    "causes": rules.tabulate_causes.output[0],
    "attempts": rules.attempt_the_paper.output[0],
}
# `all` must show the causes only while they hold, and must never compute them. So their target
# leaves a seal, named after everything that they depend on.
CAUSE_SOURCES = uses(
    experiment=experiment("scenario"),
    rest=[STUDY.meshes, SETTINGS.fills, SETTINGS.band, SETTINGS.solver],
    code=[code_of(f"{name}.py") for name in ("find_band", "simulate_modes", "find_causes")],
    rules=content_of("rules/causes.smk"),
)
CAUSE_HASH = hashlib.sha256(json.dumps(CAUSE_SOURCES).encode()).hexdigest()[:16]
SEAL = f"{RESULTS}/causes/{CAUSE_HASH}.seal"


report: Path(FINDINGS).absolute()


def fresh_causes(wildcards=None):
    tables = {**CAUSE_TABLES, "seal": SEAL}
    wanted = "causes" in workflow.dag_settings.targets
    return tables if wanted or all(Path(path).exists() for path in tables.values()) else {}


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


localrules:
    seal_causes,
    write_report,


rule seal_causes:
    input:
        CAUSE_TABLES.values(),
    output:
        touch(SEAL),


workflow.get_rule("causes").set_input(SEAL)


rule write_findings:
    """Write the page on which the report opens."""
    input:
        unpack(fresh_causes),
        **COMPARISON,
        scores=rules.tabulate_scores.output.macro_f1,
        classes=rules.tabulate_scores.output.class_scores,
        costs=rules.tabulate_costs.output.costs,
        storage=rules.tabulate_costs.output.storage,
    output:
        FINDINGS,
    log:
        f"{LOGS}/write_findings.log",
    conda:
        "../envs/vibscan.yaml"
    threads: 1
    params:
        settings=uses(
            name=SETTINGS.name,
            seed=SETTINGS.seed,
            conditions=SETTINGS.evaluation.conditions,
            variants=VARIANTS,
        ),
        code=code_of("write_findings.py"),
    script:
        "../workflow_scripts/write_findings.py"


rule report_contents:
    input:
        contents,


def report_command():
    """Snakemake writes a report instead of running jobs, so this takes a second invocation."""
    command = [sys.executable, "-m", "snakemake", "report_contents", "-s", ROOT / "Snakefile"]
    command += ["--report", REPORT, "--report-stylesheet", ROOT / "rules/report.css"]
    if workflow.overwrite_configfiles:
        command += ["--configfile", *workflow.overwrite_configfiles]
    if workflow.config_settings.config_args:
        command += ["--config", *workflow.config_settings.config_args]
    return list(map(str, command))


# No parameter, since moving the study or the workflow must not count as a change.
REPORT_COMMAND = report_command()


rule write_report:
    """Gather the findings, tables and figures in one HTML file."""
    input:
        contents,
    output:
        REPORT,
    log:
        f"{LOGS}/write_report.log",
    params:
        style=content_of("rules/report.css"),
    shell:
        "{REPORT_COMMAND:q} --profile none --workflow-profile none > {log:q} 2>&1"


def withdraw():
    """Remove what this run outdates, so that nothing passes as fresh if it fails or stops short."""
    due = {Path(path) for job in workflow.dag.needrun_jobs() for path in job.output}
    planned = {Path(path) for job in workflow.dag.jobs for path in job.output}
    causes, checks = Path(SEAL).parent, Path(SPOT_CHECK).parent
    shown = {*Path(TABLES).glob("*"), *Path(RESULTS, "figures").glob("*")}
    shown |= {*checks.glob("fill*.csv"), *Path(RESULTS).glob("*.*")}
    outdated = shown & due
    # Snakemake does not judge what lies outside this run's plan, so a new store puts it in doubt.
    stores = [path for path in due if path.suffix == ".zarr" and causes not in path.parents]
    if stores or Path(REPORT) in planned:
        kept = [rules.choose_ranking.output.table, *each_fill(SPOT_CHECK), *fresh_causes().values()]
        outdated |= set(filter(is_result, shown - planned - set(map(Path, kept))))
    if outdated & shown and Path(REPORT) not in planned:
        outdated.add(Path(REPORT))
    if any(causes in path.parents for path in due):
        outdated |= set(causes.glob("*.seal"))
    for path in outdated:
        if path.is_dir():
            shutil.rmtree(path)
        else:
            path.unlink(missing_ok=True)


def is_result(path):
    """Whether this or another form of the study writes the file. Any other is the user's."""
    optional = r"(figure|table)_\d\d_\w+\.(png|pdf|csv)|search_grid\.csv"
    declared = any(rule.is_producer(str(path)) for rule in workflow.rules)
    return declared or re.fullmatch(optional, path.name)


def summarise():
    """Show the scores, unless this run was for another target and they may be out of date."""
    ran = {job.rule.name for job in workflow.dag.jobs}
    if "tabulate_scores" in ran:
        outputs = rules.tabulate_scores.output
        print("", Path(outputs.summary).read_text(encoding="utf-8"), sep="\n")
        print(f"Tables:             {TABLES}/\nConfusion matrices: {outputs.confusion}/")
    if "write_report" in ran:
        print(f"Figures:            {RESULTS}/figures/\nReport:             {REPORT}")
    elif "causes" in ran:
        print(f"\nCauses: {', '.join(CAUSE_TABLES.values())}\n`all` adds them to the report.")
