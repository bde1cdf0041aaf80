# A campaign: read each file once, judge it against every baseline, and report over time.

ENTRIES = STUDY.entries
BASELINES = [key for key, entry in ENTRIES.items() if entry.baseline]
STRUCTURE = {"path": SETTINGS.structure, "structure": STUDY.structure}

MEASURED = f"{RESULTS}/measured/{{record}}.npz"
FINDING = f"{RESULTS}/findings/{{record}}.json"
VERDICTS = f"{TABLES}/verdicts.csv"

DATASETS = expand(MEASURED, record=ENTRIES)
FIGURES = [f"{RESULTS}/figures/history.png"]
ALL = [VERDICTS, *FIGURES]


rule measure:
    """Average a test, or identify a record's modes. Its file is no input, so it may be missing."""
    output:
        MEASURED,
    log:
        f"{LOGS}/measure/{{record}}.log",
    group:
        "measure"
    conda:
        "../envs/vibscan.yaml"
    threads: 1
    resources:
        **needs(
            lambda wildcards: reading(1e-6 * sum(STUDY.source(wildcards.record)["stamp"][:1]), 8),
            Need(20),
        ),
    params:
        source=lambda wildcards: STUDY.source(wildcards.record),
        settings=uses(**STRUCTURE, mapping=SETTINGS.mapping, band=SETTINGS.band),
        code=code_of("monitor/measure.py"),
    script:
        "../workflow_scripts/monitor/measure.py"


rule judge:
    """Calibrate the model on the baselines, and diagnose one record."""
    input:
        record=MEASURED,
        baselines=expand(MEASURED, record=BASELINES),
    output:
        FINDING,
    log:
        f"{LOGS}/judge/{{record}}.log",
    group:
        "judge"
    conda:
        "../envs/vibscan.yaml"
    threads: 1
    resources:
        **needs(Need(400 + 20 * len(BASELINES), 1500)),
    params:
        fills=lambda wildcards: uses(
            record=ENTRIES[wildcards.record].fill,
            baselines=[ENTRIES[key].fill for key in BASELINES],
        ),
        settings=uses(**STRUCTURE, false_alarm=SETTINGS.false_alarm),
        code=code_of("monitor/judge.py"),
    script:
        "../workflow_scripts/monitor/judge.py"


rule report_history:
    """Verdicts and modes over time."""
    input:
        measured=DATASETS,
        findings=expand(FINDING, record=[key for key in ENTRIES if key not in BASELINES]),
    output:
        verdicts=report(VERDICTS, caption="captions/monitor_verdicts.rst", category="Verdicts"),
        modes=f"{TABLES}/modes.csv",
        png=report(FIGURES[0], caption="captions/monitor_history.rst", category="Figures"),
        pdf=f"{RESULTS}/figures/history.pdf",
    log:
        f"{LOGS}/report_history.log",
    conda:
        "../envs/vibscan.yaml"
    threads: 1
    resources:
        **needs(Need(0.1 * len(ENTRIES), len(ENTRIES))),
    params:
        table=uses(rows=[entry._asdict() for entry in ENTRIES.values()]),
        code=code_of("monitor/report.py"),
    script:
        "../workflow_scripts/monitor/report.py"


onstart:
    begin()


onsuccess:
    from vibscan.reporting.monitoring import summary
    from vibscan.reporting.tables import read_table

    if planned("report_history"):
        print(f"\n{summary(read_table(VERDICTS))}Tables and figure: {RESULTS}/")
