# The selection of lines, from set 1 alone: the paper's steps 3 to 6.


RANKINGS = sorted(SETTINGS.ranking.methods)
# Not every file system takes the colon of module:callable.
RANKING_FILES = {name.replace(":", "-"): name for name in RANKINGS}
OWN_RANKINGS = {
    name: own_code("ranking.methods", name, ["features", "labels"])
    for name in RANKINGS
    if ":" in name
}


rule rank_lines:
    """Rank the lines by their sensitivity to damage, in one way."""
    input:
        each_fill(DATASET, set=1, model="fine"),
    output:
        directory(f"{RESULTS}/rankings/sensitivity/{{ranking}}.zarr"),
    log:
        f"{LOGS}/rank_lines/{{ranking}}.log",
    priority: TOWARD_MODEL
    conda:
        "../envs/vibscan.yaml"
    threads: 1
    resources:
        **needs(
            holding(1, copies=5),
            Need(
                MEGABYTES[1]
                * (
                    0.1
                    + 0.002 * SETTINGS.ranking.forest_trees
                    + 0.005 * SETTINGS.ranking.boosting_rounds
                )
            ),
        ),
    params:
        settings=lambda wildcards: uses(
            name=RANKING_FILES[wildcards.ranking],
            own_code=OWN_RANKINGS.get(RANKING_FILES[wildcards.ranking]),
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
        rankings=expand(rules.rank_lines.output, ranking=RANKING_FILES),
    output:
        directory(f"{RESULTS}/rankings/judged/{{fraction}}.zarr"),
    log:
        f"{LOGS}/judge_rankings/{{fraction}}.log",
    priority: TOWARD_MODEL
    conda:
        "../envs/vibscan.yaml"
    threads: 1
    resources:
        **needs(
            holding(1, copies=5), lambda wildcards: judging_need(len(RANKINGS), wildcards.fraction)
        ),
    params:
        settings=lambda wildcards: judging(RANKINGS, wildcards.fraction),
        code=code_of("judge_rankings.py"),
    script:
        "../workflow_scripts/judge_rankings.py"


use rule judge_rankings as judge_all_lines with:
    input:
        fine=each_fill(DATASET, set=1, model="fine"),
        rankings=expand(rules.rank_lines.output, ranking=list(RANKING_FILES)[:1]),
    output:
        directory(f"{RESULTS}/rankings/all_lines.zarr"),
    log:
        f"{LOGS}/judge_all_lines.log",
    priority: 0
    resources:
        **needs(holding(1, copies=7), judging_need(1, 1)),
    params:
        settings=judging(["all"], 1),
        code=code_of("judge_rankings.py"),


rule choose_ranking:
    """Keep the ranking, and the number of its lines, that scored best."""
    input:
        scores=expand(rules.judge_rankings.output, fraction=sorted(SETTINGS.ranking.fractions)),
        rankings=rules.judge_rankings.input.rankings,
    output:
        lines=directory(BEST_RANKING),
        table=f"{TABLES}/rankings.csv",
    log:
        f"{LOGS}/choose_ranking.log",
    priority: TOWARD_MODEL
    conda:
        "../envs/vibscan.yaml"
    threads: 1
    resources:
        **needs(),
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
    priority: TOWARD_MODEL
    conda:
        "../envs/vibscan.yaml"
    threads: 1
    resources:
        **needs(holding(1, 1)),
    params:
        code=code_of("rank_agreement.py"),
    script:
        "../workflow_scripts/rank_agreement.py"


rule cart_lines:
    """Keep the lines that CART ranks highest on sets 1 and 2 together."""
    input:
        lambda wildcards: training_of(selector_of(wildcards)),
    output:
        directory(SELECTED_LINES),
    log:
        f"{LOGS}/cart_lines/{{selection}}.log",
    wildcard_constraints:
        selection="cart-[a-z]+",
    priority: TOWARD_MODEL
    conda:
        "../envs/vibscan.yaml"
    threads: 1
    resources:
        **needs(holding(1, 2, copies=5), Need(0.15 * (MEGABYTES[1] + MEGABYTES[2]))),
    params:
        settings=uses(attribute=LEADING_ATTRIBUTE, seed=SETTINGS.seed),
        code=code_of("cart_lines.py"),
    script:
        "../workflow_scripts/cart_lines.py"


rule search_lines:
    """Search the two rankings' top lines for those that carry over between the meshes."""
    input:
        unpack(lambda wildcards: search_inputs(SETTINGS.methods[selector_of(wildcards)].mesh)),
    output:
        directory(SELECTED_LINES),
    log:
        f"{LOGS}/search_lines/{{selection}}.log",
    wildcard_constraints:
        selection="search-[a-z-]+",
    priority: TOWARD_MODEL
    conda:
        "../envs/vibscan.yaml"
    threads: 1
    resources:
        **needs(holding(1, 1), searching([SETTINGS.search])),
    params:
        settings=lambda wildcards: uses(
            search=search_of(wildcards),
            attribute=LEADING_ATTRIBUTE,
            seed=SETTINGS.seed,
        ),
        code=code_of("search_lines.py"),
    script:
        "../workflow_scripts/search_lines.py"


if SETTINGS.search_grid:
    GRID = SETTINGS.search_grid.searches(SETTINGS.search)
    # Searches a job: enough to outweigh its reading of the datasets.
    GRID_PARTS = [GRID[start : start + 4] for start in range(0, len(GRID), 4)]

    rule search_grid:
        """Search with a few of the grid's settings."""
        input:
            **search_inputs("coarse"),
        output:
            f"{RESULTS}/search_grid/{{part,[0-9]+}}.csv",
        log:
            f"{LOGS}/search_grid/{{part}}.log",
        conda:
            "../envs/vibscan.yaml"
        threads: 1
        resources:
            **needs(holding(1, 1), lambda wildcards: searching(GRID_PARTS[int(wildcards.part)])),
        params:
            settings=lambda wildcards: uses(
                searches=GRID_PARTS[int(wildcards.part)],
                attribute=LEADING_ATTRIBUTE,
                seed=SETTINGS.seed,
            ),
            code=code_of("search_grid.py"),
        script:
            "../workflow_scripts/search_grid.py"

    rule tabulate_search_grid:
        input:
            expand(rules.search_grid.output, part=range(len(GRID_PARTS))),
        output:
            f"{TABLES}/search_grid.csv",
        log:
            f"{LOGS}/tabulate_search_grid.log",
        conda:
            "../envs/vibscan.yaml"
        threads: 1
        resources:
            **needs(),
        params:
            code=code_of("join_tables.py"),
        script:
            "../workflow_scripts/join_tables.py"
