"""Strictly validated settings, and the YAML files that hold them."""

import difflib
import re
from collections.abc import Hashable
from pathlib import Path
from typing import Annotated, Any, Literal, TypeVar, get_args, get_origin

import yaml
from pydantic import (
    AfterValidator,
    BaseModel,
    ConfigDict,
    ValidationError,
    field_validator,
    model_validator,
)

from vibscan.values.errors import InputError

MAX_FILE_BYTES = 1_000_000
MAX_NESTING = 20
_MISREAD = re.compile(r"[-+]?(0[\d_]|\d[\d_]*[:-])")
_NO_COMMAS = "write numbers with a decimal point and no commas"


def _plain(name: str) -> str:
    # Names head the columns of CSV files, where a spreadsheet would run one that starts with '='.
    if not (name[:1].isalnum() and all(sign.isalnum() or sign in "_-. " for sign in name)):
        raise ValueError("a name starts with a letter or digit, and has only those and '_-. '")
    return name


Name = Annotated[str, AfterValidator(_plain)]


class Settings(BaseModel):
    """Immutable settings that refuse unknown keys, NaN and infinity."""

    model_config = ConfigDict(
        frozen=True,
        extra="forbid",
        allow_inf_nan=False,
        coerce_numbers_to_str=True,
        defer_build=True,  # A command pays only for the schemas that it uses.
    )

    @model_validator(mode="before")
    @classmethod
    def _read_as_typed(cls, given: Any) -> Any:
        if not isinstance(given, dict):
            return given
        return {key: cls._typed(key, value) for key, value in given.items()}

    @field_validator("*", mode="wrap")
    @classmethod
    def _explain_bounds(cls, value: Any, handler: Any, info: Any) -> Any:
        """A value out of bounds is often in another unit. The description names the right one."""
        try:
            return handler(value)
        except ValidationError as error:
            fault, meaning = error.errors()[0], cls.model_fields[info.field_name].description
            if fault["loc"] or not meaning or "_than" not in fault["type"]:
                raise
            raise ValueError(f"{fault['msg']} [{meaning}]") from None

    @classmethod
    def _typed(cls, key: Any, value: Any) -> Any:
        """A choice counts in any letter case, and `yes` is not the number 1."""
        known = cls.model_fields
        if key not in known:
            close = difflib.get_close_matches(str(key).lower(), known, n=1)
            cure = f"did you mean '{close[0]}'?" if close else f"use {', '.join(known)}"
            raise ValueError(f"unknown key '{key}'; {cure}")
        kind = known[key].annotation
        if isinstance(value, bool) and kind in (int, float):
            raise ValueError(f"{key}: must be a number, not yes or no")
        if isinstance(value, str) and get_origin(kind) is Literal:
            return {str(each).lower(): each for each in get_args(kind)}.get(value.lower(), value)
        return value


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
            if fault["type"].endswith("_parsing") and "," in str(fault["input"]):
                message += f"; {_NO_COMMAS}"
            faults.append(f"{field}: {message}" if field else message)
        raise InputError(f"{source}: {'; '.join(faults[:5])}") from None


class _Loader(yaml.CSafeLoader):
    """Without PyYAML's silent misreadings: 045 as 37, 1:30 as 90, a repeated key as its last."""

    def resolve(self, kind: Any, value: Any, implicit: Any) -> str:
        if kind is yaml.ScalarNode and _MISREAD.match(value):
            return self.DEFAULT_SCALAR_TAG  # as text, which its field parses or refuses
        return super().resolve(kind, value, implicit)

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Hashable, Any]:
        seen = set()
        for key, value in node.value:
            problem = None
            if not isinstance(key, yaml.ScalarNode):
                problem = "a key must be a name"
            elif key.value in seen:
                problem = f"'{key.value}' is given twice"
            elif node.flow_style and key.value[:1].isdigit() and value.value == "":
                problem = f"'{key.value}' stands alone after a comma; {_NO_COMMAS}"
            if problem:
                raise yaml.MarkedYAMLError(problem=problem, problem_mark=key.start_mark)
            seen.add(key.value)
            if key.value != "<<":
                key.tag = self.DEFAULT_SCALAR_TAG  # a sensor may be named NO
        return super().construct_mapping(node, deep)


def read_yaml(path: Path) -> dict[str, Any]:
    """The mapping in a YAML file."""
    try:
        if path.stat().st_size > MAX_FILE_BYTES:
            raise InputError(f"{path}: larger than {MAX_FILE_BYTES} bytes; is it the right file?")
        content = path.read_bytes()
        depth = 0
        for event in yaml.parse(content, yaml.CSafeLoader):
            depth += isinstance(event, yaml.CollectionStartEvent)
            depth -= isinstance(event, yaml.CollectionEndEvent)
            if depth > MAX_NESTING:
                raise InputError(f"{path}: nested more than {MAX_NESTING} deep")
        mapping = yaml.load(content, _Loader)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else "?"
        cure = "; replace its no-break spaces" if "\N{NO-BREAK SPACE}".encode() in content else ""
        raise InputError(f"{path}, line {line}: not valid YAML: {error.problem}{cure}") from None
    except yaml.YAMLError:
        raise InputError(f"{path}: not YAML text; save it as UTF-8") from None
    if not isinstance(mapping, dict):
        raise InputError(f"{path}: expected lines of 'key: value'")
    return mapping
