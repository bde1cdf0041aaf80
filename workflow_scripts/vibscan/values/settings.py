"""Strictly validated settings, and the YAML files that hold them."""

import difflib
from collections.abc import Hashable
from pathlib import Path
from typing import Any, TypeVar

import yaml
from pydantic import BaseModel, ConfigDict, ValidationError, model_validator

from vibscan.values.errors import InputError

MAX_FILE_BYTES = 1_000_000
MAX_NESTING = 20


class Settings(BaseModel):
    """Immutable settings that refuse unknown keys, NaN and infinity."""

    model_config = ConfigDict(
        frozen=True, extra="forbid", allow_inf_nan=False, coerce_numbers_to_str=True
    )

    @model_validator(mode="before")
    @classmethod
    def _name_unknown_keys(cls, given: Any) -> Any:
        known = list(cls.model_fields)
        for key in given if isinstance(given, dict) else ():
            if key not in known:
                close = difflib.get_close_matches(str(key).lower(), known, n=1)
                cure = f"did you mean '{close[0]}'?" if close else f"use {', '.join(known)}"
                raise ValueError(f"unknown key '{key}'; {cure}")
        return given


SomeSettings = TypeVar("SomeSettings", bound=Settings)


def validate(kind: type[SomeSettings], given: object, source: object) -> SomeSettings:
    """Build settings, or raise one InputError that names `source` and each wrong field."""
    try:
        return kind.model_validate(given)
    except ValidationError as error:
        faults = []
        for fault in error.errors():
            field = ".".join(map(str, fault["loc"]))
            message = fault["msg"].removeprefix("Value error, ")
            if isinstance(fault["input"], str | int | float):
                message += f" (got {fault['input']!r})"
            faults.append(f"{field}: {message}" if field else message)
        raise InputError(f"{source}: {'; '.join(faults[:5])}") from None


class _UniqueKeyLoader(yaml.SafeLoader):
    """PyYAML keeps the last of two equal keys, which would drop a sensor silently."""

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Hashable, Any]:
        seen = set()
        for key, _ in node.value:
            if str(key.value) in seen:
                problem = f"'{key.value}' is given twice"
                raise yaml.MarkedYAMLError(problem=problem, problem_mark=key.start_mark)
            seen.add(str(key.value))
        return super().construct_mapping(node, deep)


def read_yaml(path: Path) -> dict[str, Any]:
    """The mapping in a YAML file."""
    try:
        if path.stat().st_size > MAX_FILE_BYTES:
            raise InputError(f"{path}: larger than {MAX_FILE_BYTES} bytes; is it the right file?")
        content = path.read_bytes()
        depth = 0
        for event in yaml.parse(content, yaml.SafeLoader):
            depth += isinstance(event, yaml.CollectionStartEvent)
            depth -= isinstance(event, yaml.CollectionEndEvent)
            if depth > MAX_NESTING:
                raise InputError(f"{path}: nested more than {MAX_NESTING} deep")
        mapping = yaml.load(content, _UniqueKeyLoader)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else "?"
        raise InputError(f"{path}, line {line}: not valid YAML: {error.problem}") from None
    except yaml.YAMLError:
        raise InputError(f"{path}: not YAML text; save it as UTF-8") from None
    if not isinstance(mapping, dict):
        raise InputError(f"{path}: expected lines of 'key: value'")
    return mapping
