"""What the worker answers: JSON in, JSON out.

A request's kind is a module and a function of this package, such as "lab.scene". A module is
imported on first use, so that a page starts without those that it never needs. The function takes
one `Request`. Its signature declares the body, the reports and the result, for mypy and TypeScript.
"""

import json
from collections.abc import Callable, Sequence
from importlib import import_module

from statelab.browser.request import Request, TimeLimitError
from statelab.core.errors import StatelabError
from statelab.core.jsontext import Json


def answer(kind: str, body: str, files: Sequence[bytes], report: Callable[[str], None]) -> str:
    request: Request[Json, Json] = Request(
        json.loads(body), files, lambda progress: report(json.dumps(progress))
    )
    subject, _, function = kind.partition(".")
    try:
        result = getattr(import_module(f"{__name__}.{subject}"), function)(request)
    except TimeLimitError:
        result = None
    except StatelabError as error:
        return json.dumps({"refusal": {"message": str(error), "parameter": error.parameter}})
    return json.dumps({"result": result})
