"""A comparison in one sentence: what was changed, and what came of it."""

from typing import TYPE_CHECKING

from statelab.core.differences import ABSENT, Pair
from statelab.core.lab import Harm
from statelab.core.params import settings_of
from statelab.core.runner import play, valid_prefix
from statelab.core.words import counted, listing
from statelab.replays.labels import Labels, faults_of, in_brief
from statelab.replays.verification import Checked

if TYPE_CHECKING:
    from statelab.replays.comparison import Comparison

Faults = dict[str, Harm | None]

#: More settings than this are counted instead.
_MOST_NAMED = 2


def summarise(comparison: "Comparison") -> str:
    computed = comparison.baseline.run and comparison.other.run
    if comparison.same:
        return "The two runs are the same." if computed else "As recorded, the runs are the same."
    sentence = f"{_cause(comparison)} {_effect(comparison)}."
    return sentence if computed else f"As recorded: {sentence}"


def _cause(comparison: "Comparison") -> str:
    """The sentence's subject."""
    labels, reordered = comparison.labels, ["another schedule"] if _reordered(comparison) else []
    changed = [param for param in comparison.params if not _idle(param.field, comparison.other)]
    named = changed + _newly_in_effect(comparison) or ([] if reordered else comparison.params)
    if len(named) == 1 and not reordered:
        name, _, value = named[0]
        if name == "custom_policy" and value is not ABSENT:
            return f"The custom policy {in_brief(value, 40)}"
        if _is_main_choice(name, labels):
            return labels.value(name, value)
    changes = [_change(param, labels) for param in named]
    if len(changed or named) > _MOST_NAMED:
        changes = [f"{counted(len(changed or named), 'setting')} changed"]
    return f"With {listing(changes + reordered)}, the run" if changes + reordered else "The run"


def _idle(name: str, checked: Checked) -> bool:
    """Whether a parameter is known to have no effect on a run, and so explains nothing."""
    labels = Labels(checked.lab)
    if checked.replay.custom_policy and _is_main_choice(name, labels):
        return True
    setting, run = labels.setting(name), checked.recomputed
    return bool(setting and run and setting.why_idle(run.lab.params))


def _newly_in_effect(comparison: "Comparison") -> list[Pair]:
    """Settings that both runs have away from the default, but that only the other run obeys."""
    baseline, other = comparison.baseline, comparison.other
    changed = {param.field for param in comparison.params}
    return [
        Pair(name, value, value)
        for name, value in other.replay.params.items()
        if name not in changed and _idle(name, baseline) and not _idle(name, other)
        if (setting := comparison.labels.setting(name)) and value != setting.default
    ]


def _reordered(comparison: "Comparison") -> bool:
    """Whether the schedules differ by choice, and not only because the parameters do."""
    baseline, other = comparison.baseline, comparison.other
    if baseline.run is None or other.run is None:
        return not comparison.params and baseline.replay.schedule != other.replay.schedule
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


def _effect(comparison: "Comparison") -> str:
    labels = comparison.labels
    before, after = faults_of(comparison.baseline), faults_of(comparison.other)
    if before is None or after is None:
        before = after = {}
    then, now = _fate(comparison.baseline, before, labels), _fate(comparison.other, after, labels)
    if then == now:
        return f"{now}, as the baseline did{_remainder(comparison)}"
    # Only a run with no fault, and with the same work to do, kept all that the other one lost.
    if _same_workload(comparison):
        if not before and (lost := _losses(list(after.values()))):
            return f"lost {lost} that the baseline kept"
        if not after and (kept := _losses(list(before.values()))):
            return f"kept {kept} that the baseline lost"
    return f"{now}, where the baseline {then}"


def _same_workload(comparison: "Comparison") -> bool:
    """Choices and switches say how work is done. Any other setting may say how much there is."""
    settings = (
        comparison.labels.setting(param.field)
        for param in comparison.params
        if param.field != "custom_policy"
    )
    return all(setting and setting.kind in ("choice", "switch") for setting in settings)


def _fate(checked: Checked, faults: Faults, labels: Labels) -> str:
    fates = faults or {checked.replay.outcome.verdict: None}
    return listing(str(harm or f"ended in “{labels.verdict(v)}”") for v, harm in fates.items())


def _losses(harms: list[Harm | None]) -> str | None:
    """What was lost, if every harm is a loss. Only a loss has "kept" for its opposite."""
    losses = [counted(harm.amount, harm.noun) for harm in harms if harm and harm.loss]
    return listing(losses) if losses and len(losses) == len(harms) else None


def _remainder(comparison: "Comparison") -> str:
    """What tells two runs apart when their faults do not."""
    changed = [metric for metric in comparison.metrics if metric.differs]
    if not changed:
        return ", but by other steps" if comparison.parting else ", by the very same steps"
    name, before, after = changed[0]
    more = f" and {counted(len(changed) - 1, 'more metric')} changed" if changed[1:] else ""
    values = f"from {in_brief(before, 40)} to {in_brief(after, 40)}"
    return f", but “{comparison.labels.metric(name)}” went {values}{more}"
