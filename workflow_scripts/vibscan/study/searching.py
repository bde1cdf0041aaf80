"""From the datasets and rankings of set 1 to a genetic search."""

from collections.abc import Callable, Sequence
from functools import partial

from vibscan.datasets.records import read_records
from vibscan.datasets.store import read_store
from vibscan.learning.features import log_magnitude
from vibscan.selection.search import SearchResult, SearchSettings, search_lines


def prepare_search(
    fine: Sequence[str], cheap: Sequence[str], rankings: Sequence[str], attribute: str, seed: int
) -> Callable[[SearchSettings], SearchResult]:
    """The search on these stores, for any settings.

    `rankings` are the best one by sensitivity and, with a `cheap` mesh, the one by agreement.
    Without one there is no fine-coarse constraint (§4.11): sensitivity fills the whole pool, and
    the tree is scored on the validation scenarios.
    """
    records = read_records(fine)
    features, labels = log_magnitude(records.response), records.scenarios.labels[attribute]
    importances = [
        read_store(path, kind)[0]["importance"]
        for path, kind in zip(rankings, ("lines", "ranking"), strict=False)
    ]
    if cheap:
        trained = log_magnitude(read_records(cheap).response)
        return partial(search_lines, trained, features, labels, importances, seed=seed)
    held = records.scenarios.validation

    def unconstrained(settings: SearchSettings) -> SearchResult:
        wider = settings.model_copy(update={"pool": 2 * settings.pool})
        return search_lines(
            features, features, labels, importances, wider, seed, train_rows=~held, test_rows=held
        )

    return unconstrained
