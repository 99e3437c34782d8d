"""A lab's lab.toml: its wording, guided experiments, designs, challenges and symptoms."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any
from urllib.parse import parse_qsl

from pydantic import Field

from statelab.authoring.catalog import Catalog
from statelab.authoring.files import read_source
from statelab.authoring.sources import parse
from statelab.authoring.teaching import Topic
from statelab.core.errors import StatelabError, at, quote, suggest
from statelab.core.jsontext import JsonObject
from statelab.core.lab import AnyLab
from statelab.core.parsing import read_schedule
from statelab.core.runner import Run, play, set_up
from statelab.course.challenges import Challenge, MendCode, read_challenge
from statelab.course.code_source import ChallengeSource
from statelab.course.conditions import Conditions, check_conditions, results, unmet
from statelab.course.tables import Id, Schedule, Table, Text, parse_toml


class Experiment(Table):
    id: Id
    title: Text
    #: What to predict before the run.
    question: Text
    #: Shown once the run has ended.
    answer: Text
    params: JsonObject = Field(default_factory=dict)
    schedule: Schedule = ()
    #: A heading, which neighbouring experiments may share.
    group: Text | None = None
    #: The verdict and the metrics that the text of `answer` relies on.
    expect: Conditions = Field(default_factory=dict)

    def run(self, lab: type[AnyLab]) -> Run[Any]:
        return play(set_up(lab, self.params), self.schedule)

    def check(self, lab: type[AnyLab]) -> None:
        run = self.run(lab)
        ended = results(run.outcome)
        with at("expect"):
            check_conditions(self.expect, ended, run.lab)
            for name in unmet(self.expect, ended):
                raise StatelabError(
                    f"{name} is {quote(ended[name])} in this run, not {quote(self.expect[name])}. "
                    "Correct it, and the answer too."
                )


class Design(Table):
    """A row of the policy table."""

    title: Text
    params: JsonObject = Field(default_factory=dict)

    def check(self, lab: type[AnyLab]) -> None:
        set_up(lab, self.params)


class Symptom(Table):
    """What a developer sees in a real system, for the page that leads from there to this lab."""

    title: Text
    cause: Text
    fix: Text
    #: The experiments that show the fault, and the fix.
    shown_by: Id | None = None
    fixed_by: Id | None = None
    #: The id of the lesson's heading or figure that explains it.
    section: Text | None = None

    def check(self, lab: type[AnyLab]) -> None:
        """A symptom has nothing to check against the model."""


class Teaching(Table):
    """The two runs that the inspector links to, each as the part of a link after its #."""

    fault: str
    fix: str

    def check(self, lab: type[AnyLab]) -> None:
        for link in (self.fault, self.fix):
            params = {k: v for k, v in parse_qsl(link) if k != "step" and not k.startswith("ui.")}
            schedule = read_schedule(params.pop("schedule", None))
            play(set_up(lab, params), schedule)


class Content(Table):
    title: Text
    #: The text of the lab's card on the home page.
    summary: Text
    #: The line under the page's title.
    task: Text
    #: The experiment whose first steps the home page pictures.
    opening: Id | None = None
    experiments: tuple[Experiment, ...] = ()
    designs: tuple[Design, ...] = ()
    challenges: tuple[Challenge, ...] = ()
    symptoms: tuple[Symptom, ...] = ()
    teaches: dict[Topic, Teaching] = Field(default_factory=dict)


Entry = Experiment | Design | Challenge | Symptom
_READERS: dict[str, Callable[[object], Entry]] = {
    "experiments": Experiment.read,
    "designs": Design.read,
    "challenges": read_challenge,
    "symptoms": Symptom.read,
}


def content_of(catalog: Catalog, lab_id: str) -> Content:
    own, *overlays = catalog.layers(lab_id)
    content = read_content(own, catalog[lab_id])
    for overlay in overlays:
        content = read_content(overlay, catalog[lab_id], base=content)
    return content


def read_content(folder: Path, lab: type[AnyLab], base: Content | None = None) -> Content:
    """Read `folder`'s lab.toml, and check it against the lab's model.

    Over a `base`, the file is optional and gives only what differs.
    """
    path = folder / "lab.toml"
    if base and not path.exists():
        return base
    source = read_source(path)
    with at(path):
        written = parse_toml(source)
        fields = dict(base or ()) | written
        for key in _READERS:
            inherited = {_name(entry): entry for entry in getattr(base, key, ())}
            fields[key] = _entries(written.get(key, []), key, inherited, lab, folder)
        content = Content.read(fields)
        _check_experiments_named(content, base)
        for topic, teaching in content.teaches.items():
            with at(f"teaches.{topic}"):
                teaching.check(lab)
    return content


def _entries(
    tables: object, key: str, inherited: Mapping[str, Entry], lab: type[AnyLab], folder: Path
) -> tuple[Entry, ...]:
    """A table changes the inherited entry that has its name. A new name is added at the end."""
    if not isinstance(tables, list):
        raise StatelabError(f"{key} is a list. Start each entry with [[{key}]].")
    changes: dict[str, Entry | None] = {}
    for number, table in enumerate(tables, 1):
        name = str(table.get("id", table.get("title", ""))) if isinstance(table, dict) else ""
        with at(f"{key.removesuffix('s')} {quote(name) if name else number}"):
            entry = None
            if not (name and table.pop("remove", False) is True):
                old = inherited.get(name)
                entry = _READERS[key](_completed(table, old) if old else table)
                if isinstance(entry, MendCode):
                    entry = entry.model_copy(update={"program": _program(entry, folder, old)})
                entry.check(lab)
                name = _name(entry)
            elif name not in inherited:
                raise StatelabError(f"There is none to remove. {suggest(name, inherited)}")
            if name in changes:
                raise StatelabError(f"Two {key} have this name. Rename one.")
            changes[name] = entry
    return tuple(filter(None, {**inherited, **changes}.values()))


def _program(challenge: MendCode, folder: Path, old: Entry | None) -> ChallengeSource:
    path = folder / "challenges" / f"{challenge.id}.py"
    if isinstance(old, MendCode) and not path.exists():
        return old.program
    parse(path)
    with at(path):
        return ChallengeSource.split(read_source(path))


def _completed(table: JsonObject, old: Entry) -> JsonObject:
    """Fill in a table's missing keys from `old`, unless it has every key that it requires."""
    needed = {key for key, field in type(old).model_fields.items() if field.is_required()}
    kept = old.model_dump(exclude_unset=True)
    is_another_kind = table.get("kind", kept.get("kind")) != kept.get("kind")
    return table if is_another_kind or needed <= table.keys() else kept | table


def _check_experiments_named(content: Content, base: Content | None) -> None:
    """Refuse an unknown experiment. An inherited entry may name one that an overlay removed."""
    ids = [experiment.id for experiment in content.experiments]
    inherited = _experiments_named(base).items() if base else ()
    for place, name in _experiments_named(content).items():
        if name and name not in ids and (place, name) not in inherited:
            hint = suggest(name, ids)
            raise StatelabError(f"{place}: There is no experiment {quote(name)}. {hint}")


def _experiments_named(content: Content) -> dict[str, str | None]:
    return {"opening": content.opening} | {
        f"symptom {quote(symptom.title)}: {key}": getattr(symptom, key)
        for symptom in content.symptoms
        for key in ("shown_by", "fixed_by")
    }


def _name(entry: Entry) -> str:
    return entry.title if isinstance(entry, Design | Symptom) else entry.id
