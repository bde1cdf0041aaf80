from snakemake.utils import min_version

min_version("9.27")


include: "rules/common.smk"
include: "rules/simulate.smk"
include: "rules/select.smk"
include: "rules/train.smk"
include: "rules/robust.smk"
include: "rules/evaluate.smk"
include: "rules/causes.smk"
include: "rules/figures.smk"
include: "rules/cost.smk"
include: "rules/tables.smk"
include: "rules/report.smk"


rule all:
    default_target: True
    input:
        REPORT,
        contents,


rule datasets:
    """Every dataset that needs no selection of lines, spot-checked."""
    input:
        each_fill(SPOT_CHECK),


rule figures:
    input:
        ALL_FIGURES,


onstart:
    withdraw_tables()


onsuccess:
    print_scores()
