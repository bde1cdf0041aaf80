"""The file of a structure. Its `kind` says what it describes."""

from pathlib import Path

from vibscan.structures.frame import Frame
from vibscan.structures.tank import Tank
from vibscan.values.errors import InputError, naming
from vibscan.values.settings import read_yaml, validate


def read_structure(path: str | Path) -> Tank | Frame:
    """The tank or the frame that a YAML file describes."""
    description = read_yaml(Path(path))
    kind = description.get("kind", "frame" if "nodes" in description else "tank")
    if str(kind).lower() == "tank":
        return validate(Tank, description, path)
    if str(kind).lower() != "frame":
        raise InputError(f"{path}: kind: must be 'tank' or 'frame', not '{kind}'")
    from vibscan.structures.frame_model import require_stable

    frame = validate(Frame, description, path)
    with naming(path):
        require_stable(frame)
    return frame


def read_frame(path: str | Path) -> Frame:
    """The frame that a YAML file describes."""
    if not isinstance(structure := read_structure(path), Frame):
        raise InputError(f"{path}: kind: must be 'frame'")
    return structure
