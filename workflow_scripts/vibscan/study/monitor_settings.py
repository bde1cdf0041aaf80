"""What a study of kind `monitor` may say."""

import hashlib
import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, Self

from pydantic import Field, field_validator, model_validator

from vibscan.measurements.campaign import Entry, read_campaign
from vibscan.measurements.mapping import ColumnMap, read_mapping
from vibscan.structures.reading import read_structure
from vibscan.structures.tank import Tank
from vibscan.study.settings import Folder
from vibscan.values.errors import InputError
from vibscan.values.settings import Settings, validate
from vibscan.values.verdict import FALSE_ALARM


class MonitorSettings(Settings):
    """A campaign of measurements on one tank or frame."""

    kind: Literal["monitor"] = Field("monitor", description="The kind of study.")
    name: Folder = Field(description="The folder under results/; by default the file's stem.")
    structure: Path = Field(description="The YAML file of the tank or the frame.")
    records: Path = Field(description="The table of files, times, fills and baselines.")
    mapping: ColumnMap = Field(ColumnMap(), description="What the columns are, or a file of that.")
    band: tuple[float, float] | None = Field(
        None, description="The lines or modes to use, in Hz; by default all."
    )
    false_alarm: float = Field(
        FALSE_ALARM,
        ge=1e-12,
        le=0.2,
        description="The chance that a healthy record is called damaged.",
    )

    @field_validator("mapping", mode="before")
    @classmethod
    def _from_file(cls, given: Any) -> Any:
        return read_mapping(given) if isinstance(given, str | Path | None) else given

    @model_validator(mode="after")
    def _ordered(self) -> Self:
        if self.band and not 0 <= self.band[0] < self.band[1]:
            raise ValueError("band: give the lowest frequency and then the highest, in Hz")
        return self


@dataclass(frozen=True)
class MonitorStudy:
    settings: MonitorSettings
    structure: Settings
    entries: dict[str, Entry]  # by time, each under a key that its file's name alone decides

    def source(self, key: str) -> dict[str, object]:
        """Where a record is, with a stamp that changes whenever its file is written or replaced."""
        path = self.settings.records.parent / Path(self.entries[key].file).expanduser()
        try:
            stamp = [path.stat().st_size, path.stat().st_mtime_ns, path.stat().st_mode]
        except OSError:
            stamp = []
        return {"path": str(path), "stamp": stamp}


def study_of(given: Mapping[str, Any], source: str) -> MonitorStudy:
    settings = validate(MonitorSettings, dict(given), source)
    structure, entries = read_structure(settings.structure), read_campaign(settings.records)
    if not isinstance(structure, Tank) and any(entry.fill for entry in entries):
        raise InputError(f"{settings.records}, fill: a frame holds no liquid; leave it empty")
    return MonitorStudy(settings, structure, {_key(entry.file): entry for entry in entries})


def _key(file: str) -> str:
    stem = re.sub(r"[^A-Za-z0-9]+", "_", Path(file).stem)[:40]
    return f"{stem}-{hashlib.sha256(file.encode()).hexdigest()[:10]}"
