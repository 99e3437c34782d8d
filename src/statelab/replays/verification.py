"""Recompute a replay, and say how far it can be trusted.

Only a verified replay has a run. Any other is kept whole, as it was recorded, and the lab is used
for no more than its labels.
"""

import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import zip_longest
from typing import Any, Literal, NamedTuple

from pydantic import ValidationError

from statelab.core.differences import differences
from statelab.core.errors import StatelabError, quote
from statelab.core.jsontext import Json, JsonObject
from statelab.core.lab import AnyLab, Harm, Outcome
from statelab.core.runner import Run, play, valid_prefix
from statelab.core.validation import explain
from statelab.core.values import ABSENT, preview
from statelab.core.words import counted, listing
from statelab.replays.format import Replay, record
from statelab.replays.labels import Labels
from statelab.replays.loading import read_replay

Status = Literal["verified", "altered", "unverified"]
STATUS_LABELS = {
    "verified": "verified",
    "altered": "altered",
    "unverified": "as recorded, unverified",
}
Labs = Mapping[str, type[AnyLab]]


@dataclass(frozen=True)
class CheckedReplay:
    replay: Replay
    status: Status
    #: One sentence that explains the status.
    reason: str
    #: The lab of the replay's name, if there is one.
    lab: type[AnyLab] | None = None
    #: What that lab makes of the replay's settings and schedule, if it can use them.
    recomputed: Run[Any] | None = None
    #: The first step that differs, in an altered replay. 0 is the opening state.
    step: int | None = None

    @property
    def run(self) -> Run[Any] | None:
        return self.recomputed if self.status == "verified" else None

    @property
    def faults(self) -> Mapping[str, Harm | None] | None:
        """The faults that the replay records.

        None if its lab cannot read its outcome, or if its verdict and its metrics disagree.
        """
        run, recorded = self.recomputed, self.replay.outcome
        if run is None or recorded.verdict not in run.lab.verdicts:
            return None
        usual = run.outcome.metrics.items()
        if any(type(recorded.metrics.get(name)) is not type(value) for name, value in usual):
            return None
        faults = run.lab.faults(Outcome(recorded.verdict, recorded.metrics))
        is_fault = run.lab.verdicts[recorded.verdict].fault
        agree = recorded.verdict in faults if is_fault else not faults
        return faults if agree or self.run else None

    @property
    def labels(self) -> Labels:
        return Labels(self.lab, is_program=self.replay.program is not None)


class _Mismatch(NamedTuple):
    step: int | None
    sentence: str


def trusted(run: Run[Any]) -> CheckedReplay:
    """A run that was computed here and now."""
    reason = f"{counted(len(run.schedule), 'step')} of {run.lab.id} recomputed, and all match."
    return CheckedReplay(record(run), "verified", reason, type(run.lab), run)


def open_replay(data: str | bytes, labs: Labs) -> CheckedReplay:
    return verify(read_replay(data), labs)


def verify(replay: Replay, labs: Labs) -> CheckedReplay:
    known = labs.get(replay.lab)
    not_run = "It is a run of a program, and opening a replay never runs code."
    if replay.program is not None and not (known and known.program_text):
        return CheckedReplay(replay, "unverified", not_run)
    if replay.lab not in labs:
        reason = f"There is no lab {quote(replay.lab)} here to recompute it."
        return CheckedReplay(replay, "unverified", reason)
    lab = labs[replay.lab]
    if replay.lab_version != lab.version:
        reason = f"It was made with version {preview(replay.lab_version)} of {lab.id}"
        return CheckedReplay(
            replay, "unverified", f"{reason}, and this is version {lab.version}.", lab
        )
    checked = _recompute(replay, lab)
    if replay.program is not None:
        # A file holds the functions that its run shows. Older files hold the whole program.
        run = checked.recomputed
        if replay.program not in (run and run.lab.code_shown(run.states[-1]), lab.program_text):
            return CheckedReplay(replay, "unverified", not_run)
    if replay.custom_policy is None:
        return checked
    reason = f"It was made with a custom policy, {quote(replay.custom_policy)}"
    reason += ", and such a replay never holds or runs code."
    return replace(checked, status="unverified", reason=reason, step=None)


def _recompute(replay: Replay, lab: type[AnyLab]) -> CheckedReplay:
    try:
        instance = lab(lab.parameters.model_validate(replay.params, extra="ignore"))
    except (ValidationError, StatelabError) as error:
        why = explain(error) if isinstance(error, ValidationError) else error
        return CheckedReplay(replay, "altered", f"The lab refuses its settings: {why}", lab)
    run = play(instance, valid_prefix(instance, replay.schedule))
    computed = trusted(run)
    # The value is converted as a file would hold it: tuples become lists, and keys become strings.
    expected = json.loads(json.dumps(computed.replay.to_data()))
    found = replay.to_data()
    mismatch = next(_mismatches(expected, found, run), None)
    if mismatch is None and replay.custom_policy is None:
        pairs = zip(computed.replay.steps, replay.steps, strict=True)
        steps = [ours.model_copy(update={"text": theirs.text}) for ours, theirs in pairs]
        return replace(computed, replay=computed.replay.model_copy(update={"steps": steps}))
    step, reason = mismatch or (None, "")
    tidied = Replay.model_validate(_in_order(found, expected))
    return CheckedReplay(tidied, "altered", reason, lab, run, step)


def _mismatches(expected: JsonObject, found: JsonObject, run: Run[Any]) -> Iterator[_Mismatch]:
    """The differences from the recomputed run, the earliest first."""
    # A setting that is absent has its default, so that a lab can gain one and old files verify.
    given = {name: value for name, value in expected["params"].items() if name in found["params"]}
    for wrong in _wrong(given, found["params"], "params"):
        yield _Mismatch(None, f"In the settings, {wrong}")
    for wrong in _wrong(expected["initial"], found["initial"], "initial"):
        yield _Mismatch(0, f"At step 0, {wrong}")
    columns = zip_longest(expected["steps"], found["steps"], found["schedule"])
    for number, (ours, theirs, actor) in enumerate(columns, 1):
        at = f"At step {number},"
        if ours is None:
            field = "steps" if theirs else "schedule"
            yield _Mismatch(number, f"{at} {field} goes on in the file, but the run has ended.")
        elif theirs is None or actor is None:
            field = "schedule" if theirs else "steps"
            yield _Mismatch(number, f"{at} {field} has ended in the file, but the run goes on.")
        elif actor != ours["actor"]:
            able = listing(run.lab.enabled(run.states[number - 1]), "or")
            yield _Mismatch(number, f"{at} schedule names {preview(actor)}; only {able} can move.")
        else:
            data = {name: value for name, value in ours.items() if name != "text"}
            yield from (_Mismatch(number, f"{at} {wrong}") for wrong in _wrong(data, theirs))
    for wrong in _wrong(expected["outcome"], found["outcome"], "outcome"):
        yield _Mismatch(None, f"After the last step, {wrong}")


def _wrong(expected: Json, found: Json, within: str = "") -> Iterator[str]:
    for field, ours, theirs in differences(expected, found, within, extra_keys=False):
        gives = "has nothing there" if ours is ABSENT else f"gives {preview(ours)}"
        yield f"{field} is {preview(theirs)} in the file, but the lab {gives}."


def _in_order(value: Json, like: Json) -> Json:
    """`value`, whole, with its keys in the order that they have in `like`."""
    if isinstance(value, dict) and isinstance(like, dict):
        return {key: _in_order(value[key], like.get(key)) for key in like | value if key in value}
    if isinstance(value, list) and isinstance(like, list) and like:
        return [_in_order(item, like[min(n, len(like) - 1)]) for n, item in enumerate(value)]
    return value
