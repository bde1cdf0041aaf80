"""Score all answers, and list what each method cost."""

from vibscan.datasets.frame_samples import read_samples
from vibscan.reporting.tables import write_table
from vibscan.structures.frame import Frame
from vibscan.study.frames import results
from vibscan.study.jobs import running

with running(globals()["snakemake"]) as job:
    given = job.params.settings
    frames = {name: Frame(**frame) for name, frame in given["frames"].items()}
    truths = {
        name: read_samples(path).losses for name, path in zip(frames, job.input.tests, strict=True)
    }
    answers = list(map(results.read_answers, job.input.answers))
    whole = [each for each in answers if each.condition == "plain" and each.method != "fit"]
    scoring = frames, truths, given["counted_from"]
    write_table(job.output.scores, results.score_table(whole, *scoring))
    write_table(job.output.traps, results.score_table(answers, *scoring, given["cases"]))
    write_table(job.output.scenarios, results.scenario_table(whole, *scoring))
    write_table(job.output.costs, results.cost_table(whole))
    write_table(job.output.losses, results.loss_table(whole))
