from snakemake.utils import min_version

min_version("9.27")


include: "rules/common.smk"
include: "rules/freshness.smk"
# Each kind of study gives its rules, its start and end, and the lists ALL, DATASETS and FIGURES.
include: f"rules/{SETTINGS.kind}.smk"
include: "rules/guards.smk"


rule all:
    default_target: True
    input:
        ALL,


rule datasets:
    input:
        DATASETS,


rule figures:
    input:
        FIGURES,
