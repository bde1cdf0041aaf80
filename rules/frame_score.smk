# A frame study's test, tables and figures.


rule answer:
    """Answer the test cases under one condition with a network, the fit, or both."""
    input:
        test=DATASET["test"],
        model=model_of,
    output:
        directory(ANSWERS),
    log:
        f"{LOGS}/answer/{{frame}}/{{method}}/{{condition}}_{{noise}}.log",
    wildcard_constraints:
        method="dfnn|dcnn|fit|default",
    group:
        "answer"
    conda:
        "../envs/vibscan.yaml"
    threads: 1
    resources:
        **needs(holding, fitting),
    params:
        settings=answering,
        code=code_of("frames/answer.py"),
    script:
        "../workflow_scripts/frames/answer.py"


rule tabulate:
    """Score every method."""
    input:
        answers=ANSWERED,
        tests=expand(DATASET["test"], frame=FRAMES),
        checks=expand(SPOT_CHECK, frame=FRAMES),
    output:
        scores=report(SCORES, caption="captions/frame_scores.rst", category="Scores"),
        traps=report(f"{TABLES}/traps.csv", caption="captions/frame_traps.rst", category="Scores"),
        scenarios=f"{TABLES}/scenarios.csv",
        costs=f"{TABLES}/costs.csv",
        losses=f"{TABLES}/losses.csv",
    log:
        f"{LOGS}/tabulate.log",
    group:
        "finish"
    conda:
        "../envs/vibscan.yaml"
    threads: 1
    resources:
        **needs(),
    params:
        settings=uses(
            frames={frame: described(frame) for frame in FRAMES},
            counted_from=SETTINGS.counted_from,
            cases=CASES,
        ),
        code=code_of("frames/tabulate_answers.py"),
    script:
        "../workflow_scripts/frames/tabulate_answers.py"


rule draw:
    """One frame's loss curves and five scenarios."""
    input:
        rules.tabulate.output.losses,
        rules.tabulate.output.scenarios,
    output:
        losses=report(
            f"{PICTURE}_losses.png", caption="captions/frame_losses.rst", category="Figures"
        ),
        scenarios=report(
            f"{PICTURE}_scenarios.png",
            caption="captions/frame_scenarios.rst",
            category="Figures",
        ),
        pdf=[f"{PICTURE}_losses.pdf", f"{PICTURE}_scenarios.pdf"],
    log:
        f"{LOGS}/draw/{{frame}}.log",
    group:
        "finish"
    conda:
        "../envs/vibscan.yaml"
    threads: 1
    resources:
        **needs(),
    params:
        settings=uses(counted_from=SETTINGS.counted_from),
        code=code_of("frames/draw_frame.py"),
    script:
        "../workflow_scripts/frames/draw_frame.py"
