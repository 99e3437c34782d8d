"""Makes a wheel self-contained: once installed, statelab needs neither Node nor a network."""

import subprocess
import sys
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class BundleHook(BuildHookInterface):  # type: ignore[type-arg]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if subprocess.run([sys.executable, "-m", "bundler"], cwd=self.root).returncode:
            sys.exit("statelab's browser assets could not be built. The reason is above.")
        # An editable install reads the checkout's own folders.
        if version != "editable":
            build_data["artifacts"].append("/src/statelab/site/assets/")
            sys.path.insert(0, self.root)
            from bundler.labs import lab_files

            # These live outside the package, where teachers and designers can find them.
            labs = {f"labs/{path}": f"statelab/authoring/labs/{path}" for path in lab_files()}
            build_data["force_include"] |= {"web/templates": "statelab/site/templates", **labs}
