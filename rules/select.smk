"""The selection of lines, from set 1 alone: the paper's steps 3 to 6."""


RANKINGS = sorted(SETTINGS.ranking.methods)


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
    priority: TOWARD_MODEL
    params:
        settings=uses(
            ranking=SETTINGS.ranking.model_dump(exclude={"methods", "fractions", "folds"}),
            attribute=LEADING_ATTRIBUTE,
            seed=SETTINGS.seed,
        ),
        code=code_of("rank_lines.py"),
    script:
        "../workflow_scripts/rank_lines.py"


rule judge_rankings:
    """Score one share of each ranking's lines. Its networks, all of one size, compile once."""
    input:
        fine=each_fill(DATASET, set=1, model="fine"),
        rankings=expand(rules.rank_lines.output, ranking=RANKINGS),
    output:
        directory(f"{RESULTS}/rankings/judged/{{fraction}}.zarr"),
    log:
        f"{LOGS}/judge_rankings/{{fraction}}.log",
    conda:
        "../envs/vibscan.yaml"
    threads: 1
    priority: TOWARD_MODEL
    params:
        settings=uses(
            rankings=RANKINGS,
            folds=SETTINGS.ranking.folds,
            network=SETTINGS.network,
            split_by=SETTINGS.split.by,
            attribute=LEADING_ATTRIBUTE,
            seed=SETTINGS.seed,
        ),
        code=code_of("judge_rankings.py"),
    script:
        "../workflow_scripts/judge_rankings.py"


rule choose_ranking:
    """Keep the ranking, and the number of its lines, that scored best."""
    input:
        scores=expand(rules.judge_rankings.output, fraction=sorted(SETTINGS.ranking.fractions)),
        rankings=rules.judge_rankings.input.rankings,
    output:
        lines=directory(f"{RESULTS}/rankings/best.zarr"),
        table=f"{TABLES}/rankings.csv",
    log:
        f"{LOGS}/choose_ranking.log",
    conda:
        "../envs/vibscan.yaml"
    threads: 1
    priority: TOWARD_MODEL
    params:
        settings=uses(rankings=RANKINGS),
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
    priority: TOWARD_MODEL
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
    priority: TOWARD_MODEL
    params:
        settings=uses(
            search=SETTINGS.search,
            attribute=LEADING_ATTRIBUTE,
            seed=SETTINGS.seed,
        ),
        code=code_of("search_lines.py"),
    script:
        "../workflow_scripts/search_lines.py"
