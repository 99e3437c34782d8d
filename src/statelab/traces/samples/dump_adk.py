"""Saving an ADK session for the inspector."""

from pathlib import Path
from typing import Any


async def dump(runner: Any, user_id: str, session_id: str) -> None:
    # region session
    session = await runner.session_service.get_session(
        app_name=runner.app_name,
        user_id=user_id,
        session_id=session_id,
    )
    text = session.model_dump_json(by_alias=True, exclude_none=True)
    Path("trace.json").write_text(text, encoding="utf-8")
    # endregion
