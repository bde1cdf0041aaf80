"""The workflow's rules through Snakemake, and what needs their results."""

import importlib
import shutil
import sys
from functools import partial
from pathlib import Path

import numpy as np
import yaml

from speed.inputs import LABORATORY, RATE, ROOT, STRUCTURES, save
from speed.measuring import storeys
from speed.timing import OURS, Feature, Jobs, Work, call, command, measure, vibscan

FINE, COARSE = (f"datasets/set1/{mesh}/fill1.0.zarr" for mesh in ("fine", "coarse"))
RANKING, LINES = "rankings/best.zarr", "selections/search-coarse/lines.zarr"
SECOND, MODEL = "selections/search-coarse/set2/fill1.0.zarr", "methods/method3/model.zarr"
TEST, SCORES = "datasets/set3/nominal/fill1.0.zarr", "methods/method3/evaluations/nominal.zarr"


def snakemake(study: Path, *words: object) -> Jobs:
    options = "--snakefile", ROOT / "Snakefile", "--configfile", study, "--cores", 1
    return {OURS: command(sys.executable, "-m", "snakemake", *words, *options)}


def packaged(name: str) -> dict:
    study = yaml.safe_load((ROOT / f"config/{name}.yaml").read_text())
    return study | {"structure": str(ROOT / "config" / study["structure"])}


def dry_run(scale: int) -> Jobs:
    fills = [step / (4 * scale) for step in range(1, 4 * scale + 1)]
    return snakemake(save("paper.yaml", packaged("paper") | {"fills": fills}), "--dry-run")


def tank_study(scale: int) -> Path:
    """The default study at one fill, on coarser meshes: 1280 scenarios, or 12,852."""
    levels, losses = (10, 2) if scale == 1 else (9, 7)
    tank = yaml.safe_load(LABORATORY.read_text()) | {"damage_grid": {"levels": levels}}
    sizes = {"fine": 40, "medium": 40, "coarse": 32}
    changes = {
        "structure": str(save(f"levels_{levels}.yaml", tank)),
        "fills": [1],
        "losses": np.linspace(0.3, 0.6, losses).round(2).tolist(),
        "band": {"lines": 250},
        "meshes": {name: {"around": around, "along": 10} for name, around in sizes.items()},
        "search": {"pool": 50, "population": 30, "generations": 20},
    }
    return save(f"tank{scale}.yaml", packaged("config") | changes)


def stage(target: str, needs: list[str], scale: int) -> Jobs:
    """What the target `needs` is made first, and is not timed."""
    study, folder = tank_study(scale), Path(f"results/tank{scale}")
    if not all((folder / path).exists() for path in needs):
        measure(snakemake(study, *(folder / path for path in needs))[OURS])
    return snakemake(study, folder / target)


def exporting(scale: int) -> Jobs:
    """Of one mesh and one condition."""
    changes = {
        "losses": [0.3],
        "band": {"lines": 1000 * scale},
        "methods": {"method2": {"selection": "ranking"}},
        "robust": {"conditions": ["nominal"]},
        "evaluation": {"conditions": {"nominal": {}}},
    }
    study = save(f"export{scale}.yaml", yaml.safe_load(tank_study(1).read_text()) | changes)
    measure(snakemake(study, "full_band")[OURS])
    return vibscan("export", f"results/export{scale}", "--out", f"export{scale}.zarr")


def training(_: int) -> Jobs:
    return {OURS: call(networks, "with_vibscan"), "Keras fit": call(networks, "with_keras")}


def networks(trainer: str) -> Work:
    script = importlib.import_module("training")
    return partial(script.train_all, getattr(script, trainer), *script.prepare())


def frame_study(scale: int) -> Jobs:
    frame = {
        "structure": str(STRUCTURES / "portal_frame.yaml"),
        "samples": 1500 * scale,
        "network": {"layers": 1, "neurons": 64, "kernels": 2, "max_epochs": 20},
        "boosting": {"rounds": 10, "depth": 3, "inputs": 0.3},
        "proposer": {"layers": 1, "neurons": 64},
    }
    study = {"kind": "frame", "frames": {"portal": frame}, "test": 0.02, "noise": [0.02]}
    study |= {"rivals": ["dcnn", "xgboost"], "traps": None}
    return snakemake(save(f"frames{scale}.yaml", study))


def damping_study(scale: int) -> Jobs:
    records = {"damping_ratio": {"low": 0.01, "high": 0.04, "count": 2 * scale}}
    study = {"kind": "damping", "excitations": ["floors"], "records": records}
    return snakemake(save(f"damping{scale}.yaml", study | {"training": {"max_epochs": 50}}))


def learned(method: str, scale: int) -> Jobs:
    if not (model := Path("results/damping1/models/floors")).exists():
        measure(damping_study(1)[OURS])
    return vibscan("identify", storeys(scale), "--rate", RATE, "--model", model, "--method", method)


def campaign(scale: int) -> Jobs:
    """Copies of the example's baseline and of its last test."""
    example = Path("results/monitor_example").absolute()

    def study(name: str, count: int) -> Jobs:
        rows = ["file,fill,baseline", "2027-01-11.csv,0.8,yes"]
        for number in range(count):
            shutil.copy(example / "2027-05-10.csv", example / f"{number}.csv")
            rows.append(f"{number}.csv,0.8,no")
        (table := example / f"{name}.csv").write_text("\n".join(rows))
        return snakemake(save(f"{name}.yaml", packaged("monitor") | {"records": str(table)}))

    if not example.exists():
        shutil.copytree(STRUCTURES, "config/structures")
        measure(command(sys.executable, ROOT / "workflow_scripts/monitor/make_example.py"))
        measure(study("library", 1)[OURS])
    return study(f"campaign{scale}", scale)


FEATURES = [
    Feature("dry-run", "4 fills of the paper's study", dry_run, 5),
    Feature("rule-simulate", "1280 scenarios", partial(stage, FINE, [])),
    Feature("rule-rank", "1280 scenarios", partial(stage, RANKING, [FINE])),
    Feature("rule-search", "1280 scenarios", partial(stage, LINES, [RANKING, COARSE])),
    Feature("rule-train", "1280 scenarios", partial(stage, MODEL, [SECOND])),
    Feature("rule-evaluate", "1280 scenarios", partial(stage, SCORES, [MODEL, TEST])),
    Feature("export", "1000 lines, 360 scenarios", exporting),
    Feature("train-function", "2048 records, 5 networks", training, grows=False),
    Feature("study-frames", "1500 samples", frame_study),
    Feature("study-damping", "10 records", damping_study),
    Feature("identify-grid-weight", "76,800 samples", partial(learned, "grid-weight"), 2),
    Feature("identify-step-wise", "76,800 samples", partial(learned, "step-wise"), 2),
    Feature("study-monitor", "1 hammer test, and a baseline", campaign),
]
