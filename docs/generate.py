"""Write docs/configuration.md from the Pydantic models: uv run python docs/generate.py"""

import inspect
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, get_args

import yaml
from pydantic import BaseModel, TypeAdapter
from pydantic.fields import FieldInfo

from vibscan.measurements.mapping import ColumnMap
from vibscan.structures.frame import Frame
from vibscan.structures.tank import Tank
from vibscan.study.damping_settings import DampingSettings
from vibscan.study.external import ExternalSettings
from vibscan.study.frames.settings import FrameSettings
from vibscan.study.monitor_settings import MonitorSettings
from vibscan.study.settings import StudySettings

PAGE = Path(__file__).with_name("configuration.md")
FILES: dict[str, tuple[type[BaseModel], str]] = {
    "Tank": (Tank, "[the tank](tank.md)"),
    "Frame": (Frame, "[frames](frames.md)"),
    "Mapping": (ColumnMap, "[the mapping](monitoring.md#the-mapping)"),
    "Tank study": (StudySettings, "[running a study](study.md) and [learning](learning.md)"),
    "External study": (ExternalSettings, "[research](research.md#responses-from-elsewhere)"),
    "Frame study": (FrameSettings, "[the frame study](frame_study.md)"),
    "Damping study": (DampingSettings, "[the damping study](damping.md)"),
    "Monitor study": (MonitorSettings, "[a campaign](monitoring.md#a-campaign)"),
}
HEAD = """<!-- Written by docs/generate.py from the Pydantic models. Edit their descriptions. -->

# Configuration

Every key of the YAML files: {contents}.

- `a.b` is the key `b` under `a`, whose type is *keys*. `NAME` is a name of yours, and `N` a place
  in a list, counted from 0.
- A name starts with a letter or digit, and holds only those, spaces and `_-.`.
- A relative path starts beside the file that gives it.
- Keys are in lower case. Choices count in any letter case, and `045` is 45.
- An unknown or repeated key, a decimal comma, a value outside its bounds and a file over 1 MB are
  refused, with the field or line.
"""
FIRST = ("kind", "structure", "labels")
TYPES = {"string": "text", "boolean": "`true`, `false`", "null": "`null`"}
BOUNDS = {"minimum": "≥", "exclusiveMinimum": ">", "maximum": "≤", "exclusiveMaximum": "<"}

Seen = dict[type[BaseModel], str]  # a link to where each model's keys are listed


def page() -> str:
    seen: Seen = {}
    parts = [HEAD.format(contents=", ".join(_link(title.lower(), title) for title in FILES))]
    for title, (model, guide) in FILES.items():
        seen[model] = _link(f"a {title.lower()}", title)
        lines = [f"## {title}\n", f"{inspect.getdoc(model)} See {guide}.\n"]
        lines += ["| Key | Type | Default | Meaning |", "|---|---|---|---|"]
        lines += [f"| {' | '.join(row)} |" for row in rows(model, title, seen)]
        parts.append("\n".join(lines) + "\n")
    return "\n".join(parts)


def rows(
    model: type[BaseModel], title: str, seen: Seen, prefix: str = "", given: Any = None
) -> Iterator[tuple[str, str, str, str]]:
    """The model's keys and those under them. `given` is its parent's default."""
    schemas = model.model_json_schema()["properties"]
    for name in sorted(schemas, key=lambda name: name not in FIRST):
        field, key = model.model_fields[name], prefix + name
        if not field.description:
            raise ValueError(f"{model.__name__}.{name} has no description")
        default = (given or {}).get(name, _default(field))
        inner, kind = _model_in(field.annotation), _type(schemas[name])
        shown = _yaml(default)
        if field.is_required() and default is None and "default" not in field.description:
            shown = "required"
        if inner in seen:
            kind += f" as in {seen[inner]}"
        yield f"`{key}`", kind, shown, field.description
        if inner and inner not in seen:
            key += {"object": ".NAME", "array": ".N"}.get(schemas[name].get("type"), "")
            seen[inner] = _link(f"`{key}`", title)
            yield from rows(
                inner, title, seen, f"{key}.", default if "$ref" in schemas[name] else {}
            )


def _model_in(annotation: Any) -> type[BaseModel] | None:
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        return annotation
    return next(filter(None, map(_model_in, get_args(annotation))), None)


def _default(field: FieldInfo) -> Any:
    if field.is_required():
        return None
    return TypeAdapter(Any).dump_python(field.default, mode="json", exclude_defaults=True)


def _type(schema: dict[str, Any]) -> str:
    """A JSON Schema in words."""
    if "$ref" in schema:
        return "value" if schema["$ref"].endswith("JsonValue") else "keys"
    if "anyOf" in schema:
        return " or ".join(_type(each) for each in schema["anyOf"] if each.get("type") != "null")
    if choices := schema.get("enum", [schema["const"]] if "const" in schema else []):
        return ", ".join(_yaml(each) for each in choices if each is not None)
    if "prefixItems" in schema:
        return f"list of {len(schema['prefixItems'])}: {_type(schema['prefixItems'][0])}"
    if schema["type"] == "array":
        return f"list{_size(schema, 'Items')}: {_type(schema['items'])}"
    if schema["type"] == "object":
        return f"by name{_size(schema, 'Properties')}: {_type(schema['additionalProperties'])}"
    bounds = [f"{sign} {_number(schema[key])}" for key, sign in BOUNDS.items() if key in schema]
    kind = schema.get("format", schema["type"])
    return f"{TYPES.get(kind, kind)} {', '.join(bounds)}".strip()


def _size(schema: dict[str, Any], of: str) -> str:
    return f" (up to {schema['max' + of]})" if f"max{of}" in schema else ""


def _number(value: float) -> str:
    return re.sub(r"e\+?(-?)0*", r"e\1", f"{value:g}")


def _yaml(value: Any) -> str:
    if value in (None, {}, []):
        return ""
    text = yaml.safe_dump([value], default_flow_style=True, sort_keys=False, width=1000)
    return f"`{text.strip()[1:-1]}`"


def _link(text: str, title: str) -> str:
    return f"[{text}](#{title.lower().replace(' ', '-')})"


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
