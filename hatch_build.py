"""Give a wheel the workflow, the committed results and the commit, from their one source."""

from pathlib import Path
from runpy import run_path
from tempfile import TemporaryDirectory
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class CarryProject(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if version == "editable":
            return
        root, included = Path(self.root), build_data["force_include"]
        project = run_path(str(root / "src/conformal_shift/_replication/pipeline/project.py"))
        home = "conformal_shift/_project/" if self.target_name == "wheel" else ""
        if home:
            included |= {str(root / name): home + name for name in project["WORKFLOW"]}
        self.scratch = TemporaryDirectory()
        texts = project["committed_results"]() | {"COMMIT": project["commit"]()}
        for number, (name, text) in enumerate(texts.items()):
            file = Path(self.scratch.name, str(number))
            file.write_text(text, encoding="utf-8")
            included[str(file)] = home + name
