"""Compute a run, and all that its page shows."""

from collections.abc import Iterable

from statelab.browser.request import Request
from statelab.core.errors import StatelabError
from statelab.core.jsontext import JsonObject
from statelab.core.lab import AnyLab
from statelab.core.parsing import read_schedule
from statelab.core.runner import play, valid_prefix
from statelab.core.words import counted
from statelab.draw.scene import lab_scene
from statelab.draw.view import Input


def answer(request: Request) -> JsonObject:
    if "file" in request.body:
        from statelab.browser.replays import recorded_scene  # Few pages ever open a file.

        return {"scene": recorded_scene(request), "refused": {}, "notice": None}
    lab = request.lab()
    view = request.catalog.view(lab.id)

    refused: dict[str, str] = {}
    for done in (Input(**item) for item in request.body.get("inputs", ())):
        if done.continues:  # Even if the text is now refused: 12 is not what "12x" meant.
            lab = type(lab)(view.absorb(lab.params, done._replace(action="withdraw")))
        try:
            lab = type(lab)(view.absorb(lab.params, done))
            refused.pop(done.field, None)
        except StatelabError as error:
            refused[done.field] = str(error)

    schedule, notice = read_schedule(request.body.get("schedule")), None
    if request.body.get("adapt"):
        wanted = _around_reader(lab, schedule, view.reader.actor if view.reader else None)
        schedule = valid_prefix(lab, wanted)
        if len(schedule) < len(wanted):
            notice = (
                f"Your schedule fits these settings for {counted(len(schedule), 'step')}. "
                "The rest runs in the default order."
            )
    return {"scene": lab_scene(view(play(lab, schedule))), "refused": refused, "notice": notice}


def _around_reader(lab: AnyLab, schedule: Iterable[str], reader: str | None) -> list[str]:
    """The same order for everyone else, with the reader's moves wherever they now fall due."""
    others = [actor for actor in schedule if actor != reader]
    state, woven = lab.initial(), []
    while others and (enabled := lab.enabled(state)):
        actor = reader if reader is not None and reader in enabled else others[0]
        if actor not in enabled:
            break
        woven.append(actor if actor == reader else others.pop(0))
        state = lab.step(state, actor)
    return woven + others
