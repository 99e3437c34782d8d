"""The verdict on a trace, and its findings, a page at a time."""

from collections.abc import Iterator
from typing import TypedDict
from xml.etree.ElementTree import Element

from statelab.core.words import counted, humanise, listing, shorten
from statelab.draw.markup import tag
from statelab.draw.panels import actor_name
from statelab.traces.inspection import CHECK_THE_CODE, Finding, Inspection
from statelab.traces.view.selection import Selection
from statelab.traces.view.text import ERRORS, WARNINGS, markup, sentence
from statelab.traces.words import brief

PAGE = 20
_MOST_ACTORS = 4
MOST_DOUBTS = 3


class FindingsPage(TypedDict):
    #: The index of its first finding.
    first: int
    count: int
    markup: str


def verdict_words(inspection: Inspection) -> tuple[str, str, str]:
    """A severity, a heading and a sentence."""
    findings = inspection.findings
    warnings = sum(finding.severity == "warning" for finding in findings)
    counts = {"error": len(findings) - warnings, "warning": warnings}
    title = listing(counted(count, noun) for noun, count in counts.items() if count)
    if findings:
        worst = min(findings, key=lambda f: (f.severity != "error", list(WARNINGS).index(f.kind)))
        words = ERRORS[worst.kind] if worst.severity == "error" else WARNINGS[worst.kind][1]
        return colour(worst), title, words
    if inspection.conclusive:
        return "good", "No findings", inspection.assurance
    return "warning", "Inconclusive", "No findings, but this trace could hide a fault."


def doubts(inspection: Inspection) -> Iterator[Element]:
    for doubt in inspection.doubts[:MOST_DOUBTS]:
        yield tag(
            "li.doubt.box",
            tag("h3", tag("span.badge.warning", "Cannot tell")),
            tag("p", sentence(doubt.why)),
            tag("p.advice", doubt.advice),
            _link("Why it matters", doubt.explained_by),
        )
    if CHECK_THE_CODE in inspection.notes:
        before, command, after = CHECK_THE_CODE.split("`")
        yield tag("li.check-the-code.note", before, tag("code", command), after)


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
    return tag(f"span.badge.{colour(finding)}", label(finding))


def label(finding: Finding) -> str:
    return humanise(finding.kind) if finding.severity == "error" else WARNINGS[finding.kind][0]


def where(finding: Finding, limit: int = 200) -> Element | None:
    """The place of a finding in the state. A finding about a run may have none."""
    return place(finding.path, limit) if finding.path or finding.is_about_a_write else None


def place(path: str, limit: int = 200) -> Element:
    return tag("code.path", shorten(path, limit)) if path else tag("span", "the whole state")


def _item(selection: Selection, finding: Finding) -> Element:
    *harmed, last = finding.actors
    shown = dict.fromkeys([*harmed[: _MOST_ACTORS - 1], last])
    return tag(
        "li.finding",
        tag("h3", badge(finding), " ", where(finding)),
        tag("p.actors", (tag("bdi", actor_name(brief(a), selection.tone(a))) for a in shown)),
        tag("p", sentence(finding.text)),
        tag(
            "p.actions",
            tag("button", f"Go to step {finding.step}", type="button"),
            _link("Why it happens", finding.explained_by),
            _link("The fix", finding.fixed_by),
        ),
        data_position=selection.position(finding.step),
    )


def _link(text: str, href: str) -> Element | None:
    # Leaving the page would close the trace.
    link = tag("a", text, href=href, target="_blank", title="Opens a lab in a new tab")
    return link if href else None
