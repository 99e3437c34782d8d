"""A lab's lab.toml: its wording, guided experiments, designs and challenges."""

import tomllib
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

from pydantic import Field

from statelab.authoring.catalog import Catalog
from statelab.authoring.files import read_source
from statelab.core.errors import StatelabError, at, quote, suggest
from statelab.core.jsontext import JsonObject
from statelab.core.lab import AnyLab
from statelab.core.runner import Run, play, set_up
from statelab.course.challenges import Challenge, read_challenge
from statelab.course.conditions import Conditions, check_conditions, results, unmet
from statelab.course.tables import Id, Schedule, Table, Text


class Experiment(Table):
    id: Id
    title: Text
    #: What to predict before the run.
    question: Text
    #: Shown once the run has ended.
    answer: Text
    params: JsonObject = Field(default_factory=dict)
    schedule: Schedule = ()
    #: A heading, shared with its neighbours.
    group: Text | None = None
    #: The figures that `answer` relies on.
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


class Content(Table):
    title: Text
    #: For the lab's card on the home page.
    summary: Text
    #: For the line under the page's title.
    task: Text
    #: The experiment that the home page links to and pictures.
    opening: Id | None = None
    experiments: tuple[Experiment, ...] = ()
    designs: tuple[Design, ...] = ()
    challenges: tuple[Challenge, ...] = ()


Entry = TypeVar("Entry", bound=Experiment | Design | Challenge)


def content_of(catalog: Catalog, lab_id: str) -> Content:
    own, *overlays = catalog.layers(lab_id)
    content = read_content(own, catalog[lab_id])
    for overlay in overlays:
        content = read_content(overlay, catalog[lab_id], base=content)
    return content


def read_content(folder: Path, lab: type[AnyLab], base: Content | None = None) -> Content:
    """Read `folder`'s lab.toml, and check it against the lab's model.

    Over a `base`, the file is optional and gives only what differs. Its entries replace those of
    the same id (for designs, the same title), and otherwise follow them.
    """
    path = folder / "lab.toml"
    if base and not path.exists():
        return base
    source = read_source(path)
    with at(path):
        written = _parse(source)
        fields = dict(base or ()) | written
        readers: dict[str, Callable[[object], Any]] = {
            "experiments": Experiment.read,
            "designs": Design.read,
            "challenges": read_challenge,
        }
        for key, read in readers.items():
            inherited = {_name(entry): entry for entry in getattr(base, key, ())}
            fields[key] = tuple((inherited | _entries(written, key, read, lab)).values())
        content = Content.read(fields)
        ids = [experiment.id for experiment in content.experiments]
        if content.opening and content.opening not in ids:
            hint = suggest(content.opening, ids)
            raise StatelabError(f"opening: There is no experiment {quote(content.opening)}. {hint}")
    return content


def _parse(source: str) -> JsonObject:
    try:
        return tomllib.loads(source)
    except tomllib.TOMLDecodeError as error:
        advice = 'Correct that line. Text goes in straight quotes: title = "My lab".'
        raise StatelabError(f"This is not valid TOML: {error}. {advice}") from None


def _entries(
    written: JsonObject, key: str, read: Callable[[object], Entry], lab: type[AnyLab]
) -> dict[str, Entry]:
    tables = written.get(key, [])
    if not isinstance(tables, list):
        raise StatelabError(f"{key} is a list. Start each entry with [[{key}]].")
    entries: dict[str, Entry] = {}
    for number, table in enumerate(tables, 1):
        name = isinstance(table, dict) and table.get("id", table.get("title"))
        with at(f"{key.removesuffix('s')} {quote(name) if name else number}"):
            entry = read(table)
            if _name(entry) in entries:
                raise StatelabError(f"Two {key} have this name. Rename one.")
            entry.check(lab)
        entries[_name(entry)] = entry
    return entries


def _name(entry: Experiment | Design | Challenge) -> str:
    return entry.title if isinstance(entry, Design) else entry.id
