# The report, and the start and end of a run.

import hashlib
import json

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
    causes = Path(SEAL).parent
    kept = [rules.choose_ranking.output.table, *SPOT_CHECKS, *fresh_causes().values()]
    if begin(kept, apart=causes) and not planned("write_report"):
        Path(REPORT).unlink(missing_ok=True)
    if any(causes in path.parents for path in outputs_of(workflow.dag.needrun_jobs())):
        for seal in causes.glob("*.seal"):
            seal.unlink()


onsuccess:
    print_scores()
    if planned("write_report"):
        print(f"Figures:            {RESULTS}/figures/\nReport:             {REPORT}")
    elif planned("causes"):
        print(f"\nCauses: {', '.join(CAUSE_TABLES.values())}\n`all` adds them to the report.")
