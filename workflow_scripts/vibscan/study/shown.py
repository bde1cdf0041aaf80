"""Which of a tank study's methods and tests stand for it in the paper's figures and tables."""

from collections.abc import Collection

from vibscan.study.methods import Method
from vibscan.study.settings import StudySettings
from vibscan.study.study import LEADING_ATTRIBUTE


def shown_searches(settings: StudySettings) -> dict[str, str]:
    """The first search, a main method's if there is one, and its like by each other guidance."""
    searches: dict[str, str] = {}
    for name in (*settings.main_methods, *settings.methods):
        method = settings.methods[name]
        first = settings.methods[next(iter(searches.values()), name)]
        if method.selection == "search" and method.mesh == first.mesh:
            searches.setdefault(method.guidance or settings.search.guidance, name)
    return searches


def shown_tests(settings: StudySettings) -> list[tuple[str, str]]:
    """Pairs of (method, condition) for Figure 12. Two conditions fit beside one method only."""
    methods = [name for name in settings.main_methods if _learns_level(settings.methods[name])]
    given = settings.evaluation.conditions
    varied = {name: c.mesh + c.formulation + bool(c.material) for name, c in given.items()}
    by_harshness = sorted(given, key=lambda name: (varied[name], given[name].material, name))
    mildest, harshest = by_harshness[0], by_harshness[-1]
    conditions = [harshest] if len(methods) > 1 or mildest == harshest else [mildest, harshest]
    return [(method, condition) for method in methods for condition in conditions]


def transfer_methods(settings: StudySettings) -> dict[str, Collection[float]]:
    """Each method that learns the level from some fills only, after its twins that see all."""
    level = {name: method for name, method in settings.methods.items() if _learns_level(method)}
    return {
        name: twin.fills or settings.fills
        for reduced, method in level.items()
        if method.fills
        for name, twin in level.items()
        if name == reduced or (twin.lines_name == method.lines_name and not twin.fills)
    }


def cheap_mesh(method: Method) -> str:
    """The mesh that the cost model sets beside the fine one."""
    return method.mesh if method.selection == "search" else "coarse"


def _learns_level(method: Method) -> bool:
    return LEADING_ATTRIBUTE in (method.attributes or [LEADING_ATTRIBUTE])
