# The paper's Tables 2 and 4 to 8, and its published values beside ours.

from vibscan.datasets.catalogue import tank_catalogue

CLASS_TABLES = {"level": "05", "sector": "06", "severity": "07"}
# Two losses are enough to tell which attributes have more than one class.
LABELS = tank_catalogue(STUDY.tank.damage_grid, SETTINGS.losses[:2]).labels
SCORED = [
    attribute
    for attribute in CLASS_TABLES
    if any(attribute in (method.attributes or LABELS) for method in MAIN.values())
]


TRANSFER = transfer_methods(SETTINGS)


rule tabulate_frequencies:
    """Find the fine model's first frequencies, empty and at each fill."""
    output:
        f"{TABLES}/table_02_frequencies.csv",
    log:
        f"{LOGS}/tabulate_frequencies.log",
    group:
        "finish"
    conda:
        "../envs/vibscan.yaml"
    threads: 1
    resources:
        **needs(solving_fine(0)),
    params:
        settings=uses(
            tank=FINE_TANK,
            fills=sorted({0, *SETTINGS.fills}),
        ),
        code=code_of("tabulate_frequencies.py"),
    script:
        "../workflow_scripts/tabulate_frequencies.py"


rule tabulate_paper:
    """Lay the scores out as the paper does."""
    input:
        scores=rules.tabulate_scores.output.macro_f1,
        classes=rules.tabulate_scores.output.class_scores,
    output:
        **{name: f"{TABLES}/table_{CLASS_TABLES[name]}_{name}_f1.csv" for name in SCORED},
        **({"transfer": f"{TABLES}/table_08_transfer.csv"} if TRANSFER else {}),
        macro_f1=f"{TABLES}/table_04_macro_f1.csv",
    log:
        f"{LOGS}/tabulate_paper.log",
    group:
        "finish"
    conda:
        "../envs/vibscan.yaml"
    threads: 1
    resources:
        **needs(),
    params:
        settings=uses(variants=VARIANTS, attributes=SCORED, transfer=TRANSFER),
        code=code_of("tabulate_paper.py"),
    script:
        "../workflow_scripts/tabulate_paper.py"


rule compare_published:
    """Put our values beside the paper's, and decide its claims. Only the report follows."""
    input:
        **dict(rules.tabulate_costs.output.items()),
        frequencies=rules.tabulate_frequencies.output[0],
        scores=rules.tabulate_scores.output.macro_f1,
        classes=rules.tabulate_scores.output.class_scores,
        single_patch=rules.tabulate_scores.output.single_patch,
        rankings=rules.choose_ranking.output.table,
        search=[lines_of(LEADING)] if MAIN[LEADING].selection == "search" else [],
    output:
        published=f"{TABLES}/published.csv",
        claims=f"{TABLES}/published_claims.csv",
        published_costs=f"{TABLES}/published_measured_costs.csv",
        cost_claims=f"{TABLES}/published_measured_claims.csv",
    log:
        f"{LOGS}/compare_published.log",
    group:
        "finish"
    conda:
        "../envs/vibscan.yaml"
    threads: 1
    resources:
        **needs(),
    params:
        data=content_of(PACKAGE / "reporting/published.yaml"),
        code=code_of("compare_published.py"),
    script:
        "../workflow_scripts/compare_published.py"
