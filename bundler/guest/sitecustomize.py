"""Python imports this as it starts, before Pyodide's own modules."""

import os
import zipimport
from typing import Any


def get_filename(self: Any, fullname: str) -> str:
    """zipimport loads a whole module just to learn its file name, and then loads it again."""
    stem = self.prefix + fullname.rpartition(".")[2]
    if self.is_package(fullname):
        stem += "/__init__"
    suffix = ".pyc" if f"{stem}.pyc" in self._get_files() else ".py"
    return f"{self.archive}/{stem}{suffix}"


zipimport.zipimporter.get_filename = get_filename  # type: ignore[method-assign]

# Without this, pydantic searches every zip for plugins when it builds its first model.
os.environ["PYDANTIC_DISABLE_PLUGINS"] = "__all__"
