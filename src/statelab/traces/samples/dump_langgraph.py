"""Saving a LangGraph thread for the inspector."""

from pathlib import Path
from typing import Any


def dump(graph: Any, config: Any) -> None:
    # region history
    from pydantic_core import to_json

    # The graph must be compiled with a checkpointer.
    history = list(graph.get_state_history(config))
    data = to_json(history, fallback=str, bytes_mode="base64")
    Path("trace.json").write_bytes(data)
    # endregion
