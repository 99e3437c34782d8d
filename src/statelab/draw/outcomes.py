"""The headline and the chart of every schedule's outcome."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby, starmap
from xml.etree.ElementTree import Element

from statelab.core.exploration import Exploration
from statelab.core.lab import AnyLab
from statelab.core.parsing import spell_changes
from statelab.core.runner import play
from statelab.core.summary import (
    Summary,
    endings_with,
    one_fails,
    share,
    singular,
)
from statelab.core.words import rounded, shorten
from statelab.draw import panels
from statelab.draw.histogram import Histogram, OutcomeBar, constant_metrics, histograms, with_labels
from statelab.draw.markup import Child, tag

_LONGEST_VALUE = 80


def outcomes(lab: AnyLab, found: Exploration) -> Element:
    summary = Summary(lab, found)
    sentences = [
        tag(f"p.headline.{severity(verdict, lab, found)}", breakable(sentence))
        for verdict, sentence in summary.claims.items()
    ]
    method = summary.method
    if not found.complete:
        sentences.insert(0, tag("p.headline", summary.partial_answer))
        method += " Smaller settings will give a full answer."
    return tag(
        "div.outcomes",
        tag("div.headlines", sentences),
        tag("p.method", method),
        charts(lab, found),
        data_params=params_of(lab),
        data_complete=json.dumps(found.complete),
    )


def failing_runs(lab: AnyLab, failing: Mapping[str, Sequence[str]]) -> Element:
    """What to show while a long check goes on: a run to watch for each fault found so far."""

    def example(fault: str, schedule: Sequence[str]) -> Element:
        phrase = lab.verdicts[fault].phrase
        harm = lab.faults(play(lab, schedule).outcome)[fault]
        headline = tag(f"p.headline.{panels.severity([harm])}", one_fails(phrase))
        return tag("div.failing-run", headline, watch_button(singular(phrase), schedule))

    return tag("div.outcomes", starmap(example, failing.items()), data_params=params_of(lab))


def severity(verdict: str, lab: AnyLab, found: Exploration) -> str:
    if not lab.verdicts[verdict].fault:
        return "good"
    endings = endings_with(verdict, lab, found)
    return panels.severity(lab.faults(ending.outcome)[verdict] for ending in endings)


def params_of(lab: AnyLab) -> str:
    """The settings under which the page is to play the runs inside an element."""
    return json.dumps(spell_changes(lab.params))


def watch_button(what: str, schedule: Sequence[str]) -> Element:
    label = f"Watch a run that {what}"
    return tag("button", label, type="button", data_schedule=json.dumps(schedule))


def breakable(text: str) -> Iterator[Child]:
    """Text in which a number too long for a phone can wrap, at a comma."""
    for index, piece in enumerate(re.split(r"(\d{1,3}(?:,\d{3}){5,})", text)):
        if index % 2:
            yield ((group, tag("wbr")) for group in re.findall(r"\d+,?", piece))
        else:
            yield piece


def labelled(label: str, value: str) -> Child:
    return tag("span.labelled", f"{label} ", tag("bdi", shorten(value, _LONGEST_VALUE))), " "


def charts(lab: AnyLab, found: Exploration) -> Iterator[Child]:
    shown = with_labels(lab, found)
    groupings = histograms(shown)
    names = [_name(lab, found, chart) for chart in groupings]
    severities = {verdict: severity(verdict, lab, found) for verdict in found.verdicts}
    item = "bar" if found.complete else "row"
    choice = tag("label", f"One {item} for each ", tag("select", (tag("option", n) for n in names)))
    yield tag(
        "div.chart-tools",
        tag("p", f"Choose a {item} to watch one of its runs."),
        choice if len(groupings) > 1 else None,
    )
    for index, (name, chart) in enumerate(zip(names, groupings, strict=True)):
        groups = _groups(lab, found, chart.bars, severities)
        yield tag("div.chart", groups, data_grouping=name, hidden=index > 0)
    if constants := constant_metrics(shown):
        lead = "The same in every schedule" if found.complete else "The same in all that ended"
        yield tag("p.constants", f"{lead}: ", _values(lab, constants))


def _name(lab: AnyLab, found: Exploration, chart: Histogram) -> str:
    if len(chart.bars) == len(found.outcomes) or not chart.metrics:
        return "Outcome"
    return lab.metric_label(chart.metrics[0])


def _groups(
    lab: AnyLab, found: Exploration, bars: Sequence[OutcomeBar], severities: Mapping[str, str]
) -> Iterator[Element]:
    longest, total = max(bar.schedules for bar in bars), found.schedules

    def amount(schedules: int) -> Iterator[Child]:
        count = f"{'' if found.complete else 'at least '}{rounded(schedules)}"
        unit = tag("span.visually-hidden", " schedules ")
        yield tag("span.count", count, unit, title=f"{schedules:,}" if "×" in count else None)
        yield tag("span.share", share(schedules, total)) if found.complete else None

    def row(bar: OutcomeBar, shared: Mapping[str, str]) -> Element:
        own = {name: value for name, value in bar.values.items() if name not in shared}
        label = lab.verdicts[bar.verdict].label
        spoken, shown = (f"{label}. ", _values(lab, own)) if own else ("", tag("b", label))
        # However rare an outcome is, its bar is wide enough to see.
        rects = tag("rect", width=f"{bar.schedules / longest:.2%}"), tag("rect", width=3)
        return tag(
            "button.bar",
            tag("span.visually-hidden", f"Watch a run. {spoken}"),
            tag("span.values", shown, " "),
            # Lower bounds say nothing of proportions, so they get no bar.
            tag("svg", rects, aria_hidden="true") if found.complete else None,
            amount(bar.schedules),
            None if found.complete else tag("span.watch", "Watch", aria_hidden="true"),
            type="button",
            data_schedule=json.dumps(bar.example),
        )

    for verdict, group in groupby(bars, key=lambda bar: bar.verdict):
        # A run that ends before its assert has no metric, and its bar names none.
        known = {name for end in found.outcomes if end.verdict == verdict for name in end.metrics}
        members = [
            bar._replace(values={name: v for name, v in bar.values.items() if name in known})
            for bar in group
        ]
        shared = _in_common(members)
        label = tag("span.values", lab.verdicts[verdict].label, " ")
        heading = tag("h3", label, amount(found.verdicts[verdict]))
        note = tag("p.constants", "In each: ", _values(lab, shared)) if shared else None
        rows = (row(bar, shared) for bar in members)
        # A bar with no values is the only one of its verdict, and takes the heading's place.
        above = (heading, note) if members[0].values else None
        yield tag(f"div.bars.{severities[verdict]}", above, rows, data_verdict=verdict)


def _in_common(bars: Sequence[OutcomeBar]) -> Mapping[str, str]:
    """The words that several bars share, to be said once."""
    first, *rest = (bar.values for bar in bars)
    return {name: v for name, v in first.items() if rest and all(r[name] == v for r in rest)}


def _values(lab: AnyLab, values: Mapping[str, str]) -> Child:
    return [labelled(lab.metric_label(name), value) for name, value in values.items()]
