"""Build hook: the wheel holds one top-level package, so imports of the others gain its prefix."""

import re
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class PrefixImports(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        self.staging = tempfile.TemporaryDirectory()
        if version == "editable":
            return
        packages = "|".join(self.build_config.target_config["sources"])
        ours = re.compile(rf"^([ \t]*from )(?=(?:{packages})[. ])".encode(), re.MULTILINE)
        for number, file in enumerate(self.build_config.builder.recurse_included_files()):
            if file.path.endswith(".py"):
                copy = Path(self.staging.name, f"{number}.py")
                copy.write_bytes(ours.sub(rb"\1motionlab.", Path(file.path).read_bytes()))
                build_data["force_include"][str(copy)] = file.distribution_path

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        self.staging.cleanup()
