"""A program's check and its run as text, for the terminal and for a test's failure message."""

from collections.abc import Iterator
from typing import Any, Literal, NamedTuple

from statelab.core.runner import Run
from statelab.core.summary import Summary
from statelab.core.words import counted
from statelab.programs.asyncio_lab import AsyncioProgram
from statelab.programs.lab import Program


class TranscriptRow(NamedTuple):
    text: str
    kind: Literal["step", "detail", "failure", "pass"] = "step"


def report(summary: Summary, name: str) -> Iterator[TranscriptRow]:
    """What a check of the program called `name` has found, with its shortest failing run."""
    yield TranscriptRow(
        f"{name}: {summary.headline}.", "pass" if summary.status == "passed" else "failure"
    )
    if len(claims := summary.claims) > 1:
        yield from (TranscriptRow(f"  {sentence}.") for sentence in claims.values())
    yield from map(TranscriptRow, summary.caveats)
    if summary.status == "failed":
        yield TranscriptRow("")
        yield TranscriptRow(
            f"{summary.run_title} has {counted(len(summary.run.schedule), 'step')}."
        )
        yield TranscriptRow("")
        yield from transcript(summary.run)


def transcript(run: Run[Any]) -> Iterator[TranscriptRow]:
    """The steps that matter, each with its line. Then the failure, and what makes it happen."""
    lab, end = run.lab, run.states[-1]
    assert isinstance(lab, Program)
    story = lab.story(end) if isinstance(lab, AsyncioProgram) else None
    code, cursors, _ = lab.listing(run.states)
    lines = {at: text for blocks in code.values() for block in blocks for at, text in block.items()}
    failure = lab.failure(end)
    # Only the lines of the file that the failure names go without their file's name.
    home = (failure and failure.line) or next(iter(lines), None)
    shown = [run.steps[n - 1] for n in story.shown if n] if story else run.steps
    for step in shown:
        yield TranscriptRow(f"{step.number:>3}  {step.text}")
        cursor = cursors[step.number - 1].get(step.actor)
        for at in story.lines(step.number) if story else [cursor and cursor.line]:
            if at and home and at in lines:
                place = f"line {at.number}" if at.file == home.file else f"{at.file}:{at.number}"
                yield TranscriptRow(f"       {place}: {lines[at].strip()}", "detail")
    if folded := len(run.steps) - len(shown):
        yield TranscriptRow(f"     ({counted(folded, 'other step')} folded away.)", "detail")
    if failure:
        place = f"{failure.line.file}:{failure.line.number}: " if failure.line else ""
        yield TranscriptRow("")
        yield TranscriptRow(f"{place}{run.outcome.verdict}: {failure.message}", "failure")
    if isinstance(lab, AsyncioProgram) and lab.program_text and (advice := lab.advice(end)):
        yield TranscriptRow(advice)
