"""The paper's Tables 2 and 4 to 8, and its published values beside ours."""

import hashlib

from vibscan.datasets.catalogue import tank_catalogue

CLASS_TABLES = {"level": "05", "sector": "06", "severity": "07"}
# Two losses are enough to tell which attributes have more than one class.
LABELS = tank_catalogue(STUDY.tank.damage_grid, SETTINGS.losses[:2]).labels
SCORED = [
    attribute
    for attribute in CLASS_TABLES
    if any(attribute in (method.attributes or LABELS) for method in MAIN.values())
]


def transfer_methods():
    """Each method that learns the level from some fills only, after its twins that see all."""
    level = {n: m for n, m in SETTINGS.methods.items() if "level" in (m.attributes or LABELS)}
    return {
        name: twin.fills or SETTINGS.fills
        for reduced, method in level.items()
        if method.fills
        for name, twin in level.items()
        if name == reduced or (twin.lines_name == method.lines_name and not twin.fills)
    }


TRANSFER = transfer_methods()


rule tabulate_frequencies:
    """Find the fine model's first frequencies, empty and at each fill."""
    output:
        f"{TABLES}/table_02_frequencies.csv",
    log:
        f"{LOGS}/tabulate_frequencies.log",
    conda:
        "../envs/vibscan.yaml"
    threads: 1
    params:
        settings=uses(
            tank=STUDY.tank.changed(mesh=STUDY.meshes["fine"]),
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
        macro_f1=f"{TABLES}/table_04_macro_f1.csv",
        **{name: f"{TABLES}/table_{CLASS_TABLES[name]}_{name}_f1.csv" for name in SCORED},
        **({"transfer": f"{TABLES}/table_08_transfer.csv"} if TRANSFER else {}),
    log:
        f"{LOGS}/tabulate_paper.log",
    conda:
        "../envs/vibscan.yaml"
    threads: 1
    params:
        settings=uses(variants=VARIANTS, attributes=SCORED, transfer=TRANSFER),
        code=code_of("tabulate_paper.py"),
    script:
        "../workflow_scripts/tabulate_paper.py"


def content_of(path):
    """A file counts by its content, so that a fresh checkout reruns nothing."""
    return hashlib.sha256((ROOT / path).read_bytes()).hexdigest()[:16]


rule compare_published:
    """Put our values beside the paper's, and decide its claims. Only the report follows."""
    input:
        frequencies=rules.tabulate_frequencies.output[0],
        scores=rules.tabulate_scores.output.macro_f1,
        classes=rules.tabulate_scores.output.class_scores,
        single_patch=rules.tabulate_scores.output.single_patch,
        rankings=rules.choose_ranking.output.table,
        search=[lines_of(LEADING)] if MAIN[LEADING].selection == "search" else [],
        **dict(rules.tabulate_costs.output.items()),
    output:
        published=f"{TABLES}/published.csv",
        claims=f"{TABLES}/published_claims.csv",
        published_costs=f"{TABLES}/published_measured_costs.csv",
        cost_claims=f"{TABLES}/published_measured_claims.csv",
    log:
        f"{LOGS}/compare_published.log",
    conda:
        "../envs/vibscan.yaml"
    threads: 1
    params:
        data=content_of("workflow_scripts/vibscan/reporting/published.yaml"),
        code=code_of("compare_published.py"),
    script:
        "../workflow_scripts/compare_published.py"
