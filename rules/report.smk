# The report, and the start and end of a run.

REPORT = f"{RESULTS}/report.html"
FINDINGS = f"{RESULTS}/findings.rst"
FIGURES = [*DRAWN, *rules.draw_costs.output]
COMPARISON = dict(rules.compare_published.output.items()) if SETTINGS.published else {}
CAUSE_TABLES = {
    "causes": rules.tabulate_causes.output[0],
    "attempts": rules.attempt_the_paper.output[0],
}


if Path(FINDINGS).exists():

    report: Path(FINDINGS).absolute()


localrules:
    write_report,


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
    group:
        "finish"
    conda:
        "../envs/vibscan.yaml"
    threads: 1
    resources:
        **needs(),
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


rule write_report:
    """Gather the findings, tables and figures in one HTML file."""
    input:
        contents,
    output:
        REPORT,
    log:
        f"{LOGS}/write_report.log",
    handover: True
    params:
        style=content_of("rules/report.css"),
        command=report_command,
    shell:
        "{params.command:q} --profile none --workflow-profile none > {log:q} 2>&1"


onstart:
    if begin() and not planned("write_report"):
        Path(REPORT).unlink(missing_ok=True)


onsuccess:
    print_scores()
    if planned("write_report"):
        print(f"Figures:            {RESULTS}/figures/\nReport:             {REPORT}")
    elif planned("causes"):
        print(f"\nCauses: {', '.join(CAUSE_TABLES.values())}\n`all` adds them to the report.")
