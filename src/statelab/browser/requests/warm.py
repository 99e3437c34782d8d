"""Import what a page will need first, so that "ready" means that it can be answered at once."""

from importlib import import_module
from typing import NotRequired, TypedDict

from statelab.browser.request import Request


class Body(TypedDict):
    #: A kind of request.
    kind: str
    lab: NotRequired[str]


def answer(request: Request[Body, None]) -> None:
    module = import_module(f"{__package__}.{request.body['kind']}")
    if sample := getattr(module, "WARM_UP", None):
        module.answer(Request(sample, (), lambda _: None))
    if "lab" in request.body:
        request.catalog.view(request.body["lab"])
