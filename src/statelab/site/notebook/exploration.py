"""The outcomes of every schedule, as a table with bars."""

from xml.etree.ElementTree import Element

from statelab.authoring.catalog import BUILT_IN
from statelab.core.display import origin_of
from statelab.core.exploration import Exploration
from statelab.core.lab import AnyLab, Lab
from statelab.core.runner import set_up
from statelab.core.summary import (
    Summary,
    share,
)
from statelab.core.words import rounded, shorten
from statelab.draw.histogram import OutcomeBar, histograms, with_labels
from statelab.draw.markup import Child, html, tag
from statelab.draw.outcomes import severity
from statelab.site.notebook.parts import COLOURS, headline, note, table

_MOST_METRICS = 4
_MOST_ROWS = 40
_LONGEST_BAR = 160


def chart(found: Exploration) -> str:
    lab = origin_of(found)
    if not isinstance(lab, Lab):  # The result is a copy, or came from another process.
        if found.lab not in BUILT_IN:
            counts = ([name, rounded(count)] for name, count in found.verdicts.items())
            return html(
                table(("Verdict", "Schedules" if found.complete else "At least"), counts, 1)
            )
        lab = set_up(BUILT_IN[found.lab], found.params)
    summary = Summary(lab, found)
    claims = [headline(severity(v, lab, found), text) for v, text in summary.claims.items()]
    partial = None if found.complete else headline("warning", summary.partial_answer)
    return html(partial, claims, _bars(lab, found), note(summary.method))


def _bars(lab: AnyLab, found: Exploration) -> Child:
    charts = histograms(with_labels(lab, found))
    metrics, bars = min(charts, key=lambda chart: len(chart.metrics) > _MOST_METRICS)
    longest = max((bar.schedules for bar in bars), default=1)
    colours = {verdict: COLOURS[severity(verdict, lab, found)] for verdict in found.verdicts}

    def drawn(bar: OutcomeBar) -> Element:
        # However rare an outcome is, its bar is wide enough to see.
        width = max(2, _LONGEST_BAR * bar.schedules // longest)
        style = f"width:{width}px;height:10px;background-color:{colours[bar.verdict]}"
        return tag("div", style=style)

    def row(bar: OutcomeBar) -> list[Child]:
        words = [lab.verdicts[bar.verdict].label, *(shorten(v, 80) for v in bar.values.values())]
        if not found.complete:  # Lower bounds say nothing of proportions.
            return [*words, None, f"at least {rounded(bar.schedules)}", "unknown"]
        return [*words, drawn(bar), rounded(bar.schedules), share(bar.schedules, found.schedules)]

    headings = "Verdict", *map(lab.metric_label, metrics), "", "Schedules", "Share"
    rest = len(bars[_MOST_ROWS:])
    more = note(f"And {rest:,} more. ", tag("code", ".outcomes"), " has all.") if rest else None
    return table(headings, map(row, bars[:_MOST_ROWS]), figures=2), more
