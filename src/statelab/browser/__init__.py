"""What the worker answers: JSON in, JSON out.

Each kind of request is a module in `requests` with one function, `answer(request)`. They are
imported on first use, so that a page starts without the ones that it never needs. The function's
signature declares the request's body, reports and result, for mypy and for TypeScript.
"""

import json
from collections.abc import Callable, Sequence
from importlib import import_module

from statelab.browser.request import OutOfPatienceError, Request
from statelab.core.errors import StatelabError
from statelab.core.jsontext import Json


def answer(kind: str, body: str, files: Sequence[bytes], report: Callable[[str], None]) -> str:
    request: Request[Json, Json] = Request(
        json.loads(body), files, lambda progress: report(json.dumps(progress))
    )
    try:
        result = import_module(f"{__name__}.requests.{kind}").answer(request)
    except OutOfPatienceError:
        result = None
    except StatelabError as error:
        return json.dumps({"refusal": {"message": str(error), "parameter": error.parameter}})
    return json.dumps({"result": result})
