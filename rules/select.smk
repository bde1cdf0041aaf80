"""The selection of lines, from set 1 alone: the paper's steps 3 to 6."""


JUDGING = {"fractions", "folds"}


rule rank_lines:
    """Rank the lines by their sensitivity to damage, in one of four ways."""
    input:
        each_fill(DATASET, set=1, model="fine"),
    output:
        directory(f"{RESULTS}/rankings/sensitivity/{{ranking}}.zarr"),
    log:
        f"{LOGS}/rank_lines/{{ranking}}.log",
    conda:
        "../envs/vibscan.yaml"
    threads: 1
    params:
        settings=uses(
            ranking=SETTINGS.ranking.model_dump(exclude={"methods", *JUDGING}),
            attribute=LEADING_ATTRIBUTE,
            seed=SETTINGS.seed,
        ),
        code=code_of("rank_lines.py"),
    script:
        "../workflow_scripts/rank_lines.py"


rule judge_ranking:
    """Score the top lines of one ranking by cross-validated networks."""
    input:
        fine=each_fill(DATASET, set=1, model="fine"),
        ranking=rules.rank_lines.output[0],
    output:
        directory(f"{RESULTS}/rankings/judged/{{ranking}}.zarr"),
    log:
        f"{LOGS}/judge_ranking/{{ranking}}.log",
    conda:
        "../envs/vibscan.yaml"
    threads: 1
    params:
        settings=uses(
            ranking=SETTINGS.ranking.model_dump(include=JUDGING),
            network=SETTINGS.network,
            split_by=SETTINGS.split.by,
            attribute=LEADING_ATTRIBUTE,
            seed=SETTINGS.seed,
        ),
        code=code_of("judge_ranking.py"),
    script:
        "../workflow_scripts/judge_ranking.py"


rule choose_ranking:
    """Keep the ranking, and the number of its lines, that scored best."""
    input:
        expand(rules.judge_ranking.output, ranking=sorted(SETTINGS.ranking.methods)),
    output:
        lines=directory(f"{RESULTS}/rankings/best.zarr"),
        table=f"{TABLES}/rankings.csv",
    log:
        f"{LOGS}/choose_ranking.log",
    conda:
        "../envs/vibscan.yaml"
    threads: 1
    params:
        code=code_of("choose_ranking.py"),
    script:
        "../workflow_scripts/choose_ranking.py"


rule rank_agreement:
    """Rank the lines by how little a cheaper mesh differs from the fine one."""
    input:
        fine=each_fill(DATASET, set=1, model="fine"),
        cheap=each_fill(DATASET, set=1),
    output:
        directory(f"{RESULTS}/rankings/agreement/{{model}}.zarr"),
    log:
        f"{LOGS}/rank_agreement/{{model}}.log",
    conda:
        "../envs/vibscan.yaml"
    threads: 1
    params:
        code=code_of("rank_agreement.py"),
    script:
        "../workflow_scripts/rank_agreement.py"


rule search_lines:
    """Search the two rankings' top lines for those that carry over between the meshes."""
    input:
        fine=each_fill(DATASET, set=1, model="fine"),
        cheap=lambda wildcards: each_fill(DATASET, set=1, model=method_of(wildcards).mesh),
        sensitivity=rules.choose_ranking.output.lines,
        agreement=lambda wildcards: rules.rank_agreement.output[0].format(
            model=method_of(wildcards).mesh
        ),
    output:
        directory(SELECTED_LINES),
    log:
        f"{LOGS}/search_lines/{{method}}.log",
    conda:
        "../envs/vibscan.yaml"
    threads: 1
    params:
        settings=uses(
            search=SETTINGS.search,
            attribute=LEADING_ATTRIBUTE,
            seed=SETTINGS.seed,
        ),
        code=code_of("search_lines.py"),
    script:
        "../workflow_scripts/search_lines.py"
