"""Put the workflow into the wheel, as vibscan/workflow. An editable install uses the checkout's."""

from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class Workflow(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if version != "editable":
            root = Path(self.root)
            scripts = [each for each in root.glob("workflow_scripts/*") if each.name != "vibscan"]
            rest = [root / name for name in ("Snakefile", "rules", "envs", "config", "profiles")]
            for path in (*rest, *scripts):
                if path.name != "__pycache__":
                    build_data["force_include"][str(path)] = (
                        f"vibscan/workflow/{path.relative_to(root)}"
                    )
