"""A comparison in one sentence: what was changed, and what the result was."""

from collections.abc import Mapping

from statelab.core.differences import Pair
from statelab.core.lab import Harm
from statelab.core.params import settings_of
from statelab.core.runner import play, valid_prefix
from statelab.core.values import ABSENT, in_words
from statelab.core.words import counted, listing, shorten
from statelab.replays.contrast import Contrast
from statelab.replays.labels import Labels
from statelab.replays.verification import CheckedReplay

Faults = Mapping[str, Harm | None]

#: If more settings than this differ, the sentence gives only their number.
_MOST_NAMED = 2


def summarise(runs: Contrast) -> str:
    computed = runs.baseline.run and runs.other.run
    if runs.same:
        return "The two runs are the same." if computed else "As recorded, the runs are the same."
    sentence = f"{_cause(runs)} {_effect(runs)}."
    return sentence if computed else f"As recorded: {sentence}"


def _cause(runs: Contrast) -> str:
    """The sentence's subject."""
    labels, reordered = runs.labels, ["another schedule"] if _reordered(runs) else []
    if runs.baseline.replay.program != runs.other.replay.program:
        reordered = ["another program"]
    changed = [param for param in runs.params if not _idle(param.field, runs.other)]
    named = changed + _newly_in_effect(runs) or ([] if reordered else runs.params)
    if len(named) == 1 and not reordered:
        name, _, value = named[0]
        if name == "custom_policy" and value is not ABSENT:
            return f"The custom policy {in_words(value, 40)}"
        if _is_main_choice(name, labels):
            return labels.value(name, value)
    changes = [_change(param, labels) for param in named]
    if len(changed or named) > _MOST_NAMED:
        changes = [f"{counted(len(changed or named), 'setting')} changed"]
    return f"With {listing(changes + reordered)}, the run" if changes + reordered else "The run"


def _idle(name: str, checked: CheckedReplay) -> bool:
    """Whether a setting is known to have no effect on a run, and so explains nothing."""
    labels = checked.labels
    if checked.replay.custom_policy and _is_main_choice(name, labels):
        return True
    setting, run = labels.setting(name), checked.recomputed
    return bool(setting and run and setting.why_idle(run.lab.params))


def _newly_in_effect(runs: Contrast) -> list[Pair]:
    """Settings that both runs have away from the default, but that only the other run obeys."""
    baseline, other = runs.baseline, runs.other
    changed = {param.field for param in runs.params}
    return [
        Pair(name, value, value)
        for name, value in other.replay.params.items()
        if name not in changed and _idle(name, baseline) and not _idle(name, other)
        if (setting := runs.labels.setting(name)) and value != setting.default
    ]


def _reordered(runs: Contrast) -> bool:
    """Whether the schedules differ by choice, and not only because the settings do."""
    baseline, other = runs.baseline, runs.other
    if baseline.run is None or other.run is None:
        return not runs.params and baseline.replay.schedule != other.replay.schedule
    carried_over = play(other.run.lab, valid_prefix(other.run.lab, baseline.run.chosen))
    return other.run.schedule not in (baseline.run.schedule, carried_over.schedule)


def _is_main_choice(name: str, labels: Labels) -> bool:
    """A lab's first setting is its policy, whose values can stand as a subject."""
    settings = settings_of(labels.lab.parameters) if labels.lab else {}
    return name == next(iter(settings), None) and settings[name].kind == "choice"


def _change(param: Pair, labels: Labels) -> str:
    name, _, value = param
    label = f"“{labels.parameter(name)}”"
    if value is ABSENT:
        return f"no {label}"
    if isinstance(value, list | dict):
        return f"{label} changed"
    return f"{label} {'' if isinstance(value, bool) else 'set to '}{labels.value(name, value)}"


def _effect(runs: Contrast) -> str:
    before, after = runs.baseline.faults, runs.other.faults
    if before is None or after is None:
        before = after = {}
    then, now = _fate(runs.baseline, before), _fate(runs.other, after)
    if then == now:
        return f"{now}, as the baseline did{_remainder(runs)}"
    # Only a run with no fault, and with the same work to do, kept all that the other one lost.
    if _same_workload(runs):
        if not before and (lost := _losses(list(after.values()))):
            return f"lost {lost} that the baseline kept"
        if not after and (kept := _losses(list(before.values()))):
            return f"kept {kept} that the baseline lost"
    return f"{now}, where the baseline {then}"


def _same_workload(runs: Contrast) -> bool:
    """Whether two runs have the same amount of work.

    Choices and switches say how work is done. Any other setting may say how much there is.
    """
    settings = (
        runs.labels.setting(param.field) for param in runs.params if param.field != "custom_policy"
    )
    return all(setting and setting.kind in ("choice", "switch") for setting in settings)


def _fate(checked: CheckedReplay, faults: Faults) -> str:
    fates = faults or {checked.replay.outcome.verdict: None}
    return listing(str(harm or _ending(verdict, checked.labels)) for verdict, harm in fates.items())


def _ending(verdict: str, labels: Labels) -> str:
    if labels.is_failed_check(verdict):
        return f"failed the check {shorten(verdict, 40)}"
    return f"ended in “{labels.verdict(verdict)}”"


def _losses(harms: list[Harm | None]) -> str | None:
    """What was lost, if every harm is a loss. Only a loss has "kept" for its opposite."""
    losses = [counted(harm.amount, harm.noun) for harm in harms if harm and harm.loss]
    return listing(losses) if losses and len(losses) == len(harms) else None


def _remainder(runs: Contrast) -> str:
    """What tells two runs apart when their faults do not."""
    changed = [metric for metric in runs.metrics if metric.differs]
    if not changed:
        return ", but by other steps" if runs.parting else ", by the very same steps"
    name, *both = changed[0]
    before, after = map(runs.labels.metric_value, both)
    values = f"from {in_words(before, 40)} to {in_words(after, 40)}"
    return f", but “{runs.labels.metric(name)}” went {values}"
