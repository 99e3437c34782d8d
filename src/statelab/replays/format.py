"""The replay file: a run, written down.

It holds no time, program version or machine detail, so equal runs are equal files.
"""

from typing import Any, Final, Literal

from pydantic import BaseModel, ConfigDict, Field

from statelab.core.display import Displayed
from statelab.core.errors import StatelabError, quote
from statelab.core.jsontext import MAX_BYTES, JsonObject, size_of, write_json
from statelab.core.runner import MAX_STEPS, Run
from statelab.core.words import counted

FORMAT: Final = "statelab.replay"
VERSION: Final = 1


class _Record(BaseModel):
    model_config = ConfigDict(frozen=True, strict=True, defer_build=True)


class RecordedStep(_Record):
    actor: str = Field(description="Who moved.")
    action: str = Field(description="What kind of move it was.")
    text: str = Field(description="One sentence for people. It is wording, not data.")
    state: JsonObject = Field(description="The lab's snapshot after the move.")


class RecordedOutcome(_Record):
    verdict: str = Field(description="The lab's name for how the run ended.")
    metrics: JsonObject = Field(description="The lab's measures of the run.")


class Replay(_Record, Displayed):
    """One run of one lab: its settings, its schedule, and every state that they led to."""

    format: Literal["statelab.replay"]
    version: Literal[1] = Field(description="The version of this format.")
    lab: str = Field(description="The lab's id.")
    lab_version: int = Field(ge=1, description="The version of the lab's rules and snapshot.")
    custom_policy: str | None = Field(
        default=None,
        min_length=1,
        description="Only in a run made with someone's own policy: its name, never its code.",
    )
    program: str | None = Field(
        default=None,
        description="Only in a run of a program: its functions, which are shown and never run.",
        repr=False,
    )
    params: JsonObject = Field(description="Every setting, defaults included.")
    schedule: list[str] = Field(max_length=MAX_STEPS, description="The actor of each step.")
    initial: JsonObject = Field(description="The lab's snapshot before the first step.", repr=False)
    steps: list[RecordedStep] = Field(
        max_length=MAX_STEPS, description="The moves, in order.", repr=False
    )
    outcome: RecordedOutcome

    def __repr__(self) -> str:
        steps, verdict = counted(len(self.steps), "step"), quote(self.outcome.verdict)
        return f"<Replay of {quote(self.lab)}: {steps}, verdict {verdict}>"

    def to_json(self) -> str:
        """The file's text. It is never so large that `load` would refuse it."""
        text = write_json(self.to_data())
        if size_of(text) > MAX_BYTES:
            raise StatelabError(
                f"This replay would be larger than the limit of {MAX_BYTES // 1_000_000} MB. "
                "Its lab needs a smaller snapshot."
            )
        return text

    def to_data(self) -> JsonObject:
        """The file's JSON value."""
        present = {name: value for name, value in self if value is not None}
        return {**present, "steps": [dict(s) for s in self.steps], "outcome": dict(self.outcome)}


def record(run: Run[Any]) -> Replay:
    # What a lab computed needs no validation, and skipping it keeps the browser quick.
    lab = run.lab
    return Replay.model_construct(
        format=FORMAT,
        version=VERSION,
        lab=lab.id,
        lab_version=lab.version,
        program=lab.code_shown(run.states[-1]),
        params=lab.params.model_dump(mode="json"),
        schedule=list(run.schedule),
        initial=run.snapshot(0),
        steps=[
            RecordedStep.model_construct(
                actor=step.actor, action=step.action, text=step.text, state=step.snapshot
            )
            for step in run.steps
        ],
        outcome=RecordedOutcome.model_construct(
            verdict=run.outcome.verdict, metrics=dict(run.outcome.metrics)
        ),
    )


def replay_schema() -> JsonObject:
    """What the site serves as replay.schema.json."""
    dialect = {"$schema": "https://json-schema.org/draft/2020-12/schema"}
    return dialect | Replay.model_json_schema() | {"title": "statelab replay"}
