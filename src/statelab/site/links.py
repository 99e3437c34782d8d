"""The fragment that names a run. web/src/lab/link.ts reads it."""

from typing import Any
from urllib.parse import quote, urlencode

from statelab.core.parsing import spell_changes
from statelab.core.runner import Run


def fragment(run: Run[Any], **options: str) -> str:
    pairs = spell_changes(run.lab.params)
    if run.chosen:
        pairs["schedule"] = ",".join(run.chosen)
    pairs |= {f"ui.{name}": value for name, value in options.items()}
    return urlencode(pairs, safe=",", quote_via=quote)
