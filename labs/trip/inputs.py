"""What the reader's typing and clicking in the form do to their list of edits."""

import re

from statelab.core.errors import StatelabError
from statelab.draw.form import Input

from .params import MAX_EDITS, Edit, TripParams, read_field


def absorb(params: TripParams, done: Input) -> TripParams:
    edits = sorted(params.edits, key=lambda edit: edit.after)
    if done.action == "undo":
        del edits[int(done.field) : int(done.field) + 1]
    elif done.action == "withdraw":
        _withdraw_typing(edits, done)
    elif done.action == "set":
        edits.append(_typed(done))
    else:
        _answer_offer(edits, done)
    if len(edits) > MAX_EDITS:
        raise StatelabError(f"A run holds up to {MAX_EDITS} edits. Undo some to go on.")
    return params.model_copy(update={"edits": tuple(sorted(edits, key=lambda edit: edit.after))})


def _withdraw_typing(edits: list[Edit], done: Input) -> None:
    here = [index for index, edit in enumerate(edits) if edit.after == done.mark]
    if here and (edits[here[-1]].action, edits[here[-1]].path) == ("set", done.field):
        del edits[here[-1]]


def _typed(done: Input) -> Edit:
    if done.field == "/budget" and re.search(r"\d\.000", done.value):
        raise StatelabError("A point can mean thousands or decimals. Type the budget without it.")
    try:
        value = read_field(done.field, done.value)
    except ValueError as error:
        raise StatelabError(str(error)) from None
    return Edit(after=done.mark, action="set", path=done.field, value=value, claim=True)


def _answer_offer(edits: list[Edit], done: Input) -> None:
    """A field has at most one offer in a run, so a new answer replaces any older one."""
    answer = Edit.model_validate({"after": done.mark, "action": done.action, "path": done.field})
    older = [n for n, edit in enumerate(edits) if edit.path == done.field and edit.action != "set"]
    # In the older one's place, so that whatever was typed after that still comes after.
    place = older[0] if older and edits[older[0]].after == done.mark else len(edits)
    for index in reversed(older):
        del edits[index]
    edits.insert(place, answer)
