# Responses from elsewhere into datasets.


rule read_responses:
    """Gather one set's fine or coarse files. They count by their content, as do their labels."""
    output:
        directory(DATASET),
    log:
        f"{LOGS}/read_responses/set{{set}}/{{model}}.log",
    conda:
        "../envs/vibscan.yaml"
    threads: 1
    resources:
        **needs(
            lambda wildcards: holding(int(wildcards.set)),
            lambda wildcards: Need(0.1 * RECORDS[int(wildcards.set)]),
        ),
    params:
        settings=lambda wildcards: uses(
            files=STUDY.datasets[int(wildcards.set), wildcards.model],
            rows=rows_of(wildcards),
            reference=STUDY.datasets[1, "fine"][0],
            responses=SETTINGS.responses,
        ),
        code=code_of("read_responses.py"),
    script:
        "../workflow_scripts/read_responses.py"
