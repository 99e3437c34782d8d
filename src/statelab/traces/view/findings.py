"""The verdict on a trace, and its findings, a page at a time."""

from typing import TypedDict
from xml.etree.ElementTree import Element

from statelab.core.words import counted, listing, shorten
from statelab.draw import panels
from statelab.draw.markup import tag
from statelab.traces.findings import Finding
from statelab.traces.inspection import Inspection
from statelab.traces.values import brief
from statelab.traces.view.selection import Selection
from statelab.traces.view.text import KINDS, markup, sentence

PAGE = 20
_MOST_ACTORS = 4


class FindingsPage(TypedDict):
    #: The index of its first finding.
    first: int
    count: int
    markup: str


def verdict(inspection: Inspection) -> Element:
    findings = inspection.findings
    warnings = sum(finding.severity == "warning" for finding in findings)
    counts = {"error": len(findings) - warnings, "warning": warnings}
    title = listing(counted(count, noun) for noun, count in counts.items() if count)
    if findings:
        worst = min(findings, key=lambda finding: list(KINDS).index(finding.kind))
        kind, words = colour(worst), KINDS[worst.kind].verdict
    elif inspection.final_state is None:
        kind, title = "warning", "No findings, but no proof"
        words = "This dump does not show the state, so a lost write would pass unseen."
    else:
        kind, title = "good", "No findings"
        words = "Nothing in this dump was overwritten, dropped, duplicated or rejected."
    return panels.verdict(kind, title, words)


def page(selection: Selection, index: int) -> FindingsPage:
    """The page that holds the finding with that index."""
    first = index - index % PAGE
    findings = selection.findings[first : first + PAGE]
    if findings:
        listed = markup(tag("ol", (_item(selection, finding) for finding in findings)))
    elif selection.inspection.findings:
        listed = markup(tag("p.empty", "No finding matches the filter."))
    else:
        listed = ""
    return {"first": first, "count": len(findings), "markup": listed}


def colour(finding: Finding) -> str:
    """Red is for certain loss."""
    return "loss" if finding.severity == "error" and finding.kind != "duplicated" else "warning"


def badge(finding: Finding) -> Element:
    return tag(f"span.badge.{colour(finding)}", KINDS[finding.kind].label)


def place(path: str, limit: int = 200) -> Element:
    return tag("code.path", shorten(path, limit)) if path else tag("span", "the whole state")


def _item(selection: Selection, finding: Finding) -> Element:
    *harmed, last = finding.actors
    actors = [
        panels.actor_name(brief(a), selection.tone(a)) for a in [*harmed[: _MOST_ACTORS - 1], last]
    ]
    return tag(
        "li.finding",
        tag("h3", badge(finding), " ", place(finding.path)),
        tag("p.actors", (tag("bdi", actor) for actor in actors)),
        tag("p", sentence(finding.text)),
        tag(
            "p.actions",
            tag("button", f"Go to step {finding.step}", type="button"),
            _link("Why it happens", finding.explained_by),
            _link("The fix", finding.fixed_by),
        ),
        data_position=selection.position(finding.step),
    )


def _link(text: str, href: str) -> Element:
    # Leaving the page would close the trace.
    return tag("a", text, href=href, target="_blank", title="Opens a lab in a new tab")
