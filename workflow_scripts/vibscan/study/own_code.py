"""A user's own classifiers and rankings, which a study names as `module:callable`."""

import inspect
import random
import sys
import traceback
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np

from vibscan.study.sources import own_hash
from vibscan.values.errors import InputError
from vibscan.values.seeds import generator


def fingerprint(
    field: str, name: str, folders: Sequence[str], arguments: Sequence, options: Mapping[str, Any]
) -> str:
    """A hash of the callable's code, once it proves to exist and to take such arguments."""
    function = _seeded(_load(field, name, folders), 0, name)
    try:
        inspect.signature(function).bind(*arguments, **options)
    except TypeError as error:
        cure = "make it take (features, labels)" if arguments else "correct the method's options"
        raise InputError(f"{field}: cannot call {name}: {error}; {cure}") from None
    except ValueError:
        pass  # compiled code may have no signature
    return own_hash(name.partition(":")[0])


def own_ranking(
    name: str, folders: Sequence[str], features: np.ndarray, labels: np.ndarray, seed: int
) -> np.ndarray:
    """The importance [line] that the callable gives to `features[record, line, channel]`."""
    field, lines = "ranking.methods", features.shape[1]
    rank = _seeded(_load(field, name, folders), seed, name)
    with _blamed(field, name):
        importance = np.asarray(rank(features, labels), float)
    if importance.shape != (lines,) or not (np.isfinite(importance) & (importance >= 0)).all():
        raise InputError(
            f"{field}: {name} must return a finite number, 0 or more, for each of the {lines} "
            f"lines; it gave the shape {importance.shape}, with {importance.ravel()[:3]} first"
        )
    return importance


def own_classifier(
    field: str,
    name: str,
    folders: Sequence[str],
    options: Mapping[str, Any],
    features: np.ndarray,
    labels: np.ndarray,
    seed: int,
) -> Callable[[np.ndarray], np.ndarray]:
    """Fit the callable's estimator, and give its prediction from `[record, line, channel]`."""
    construct = _seeded(_load(field, name, folders), seed, name)
    with _blamed(field, name):
        estimator = construct(**options)
        # Copies, since the estimator may change what it is given.
        estimator.fit(features.reshape(len(features), -1).copy(), labels.copy())

    def predict(unseen: np.ndarray) -> np.ndarray:
        with _blamed(field, name):
            answers = np.ravel(estimator.predict(unseen.reshape(len(unseen), -1).copy())).tolist()
            known = set(answers) <= set(labels.tolist())
        if len(answers) != len(unseen) or not known:
            raise InputError(
                f"{field}: {name} must predict one of the classes {np.unique(labels)} for each of "
                f"{len(unseen)} records; it gave {len(answers)} answers, with {answers[:3]} first"
            )
        return np.array(answers, labels.dtype)

    return predict


def _load(field: str, name: str, folders: Sequence[str]) -> Callable:
    module, _, attribute = name.partition(":")
    sys.path[:0] = [folder for folder in folders if folder not in sys.path[: len(folders)]]
    with _blamed(field, module):
        try:
            found = import_module(module)
        except ModuleNotFoundError as error:
            raise InputError(
                f"{field}: no module '{error.name}'; put it beside the study file, or install it"
            ) from None
    if not callable(function := getattr(found, attribute, None)):
        where = getattr(found, "__file__", None) or module
        raise InputError(f"{field}: {where} has no function or class '{attribute}'; name one")
    return function


def _seeded(function: Callable, seed: int, name: str) -> Callable:
    """Seed the global generators, from which scikit-learn draws, and any `random_state`."""
    state = int(generator(seed, "own", name).integers(2**31))
    random.seed(state)
    np.random.seed(state)  # noqa: NPY002
    try:
        takes_it = "random_state" in inspect.signature(function).parameters
    except ValueError:
        takes_it = False
    return partial(function, random_state=state) if takes_it else function


@contextmanager
def _blamed(field: str, name: str) -> Iterator[None]:
    """Whatever the user's code raises is a mistake of input, shown with its place."""
    try:
        yield
    except InputError:
        raise
    except Exception as error:
        frames = traceback.extract_tb(error.__traceback__)
        stem = name.partition(":")[0].rpartition(".")[2]
        own = [each for each in frames if Path(each.filename).stem == stem]
        place = f" at {own[-1].filename}, line {own[-1].lineno}" if own else ""
        raise InputError(
            f"{field}: {name} raised {type(error).__name__}{place}: {error}; correct it"
        ) from None
