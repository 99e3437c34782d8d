"""compare.html, and the schema of the files that it reads."""

from collections.abc import Iterator
from contextlib import suppress
from typing import TypedDict

from statelab.authoring.catalog import Catalog
from statelab.browser.requests.compare import Compared, compared
from statelab.core.errors import StatelabError
from statelab.core.jsontext import write_json
from statelab.core.params import settings_of
from statelab.core.runner import play, set_up
from statelab.replays.format import replay_schema
from statelab.replays.verification import Checked, trusted
from statelab.site.site import Site

OTHER_NAME = "Other run"


class ExampleFile(TypedDict):
    name: str
    text: str


class ComparisonExample(TypedDict):
    files: list[ExampleFile]
    report: Compared


def add_to(site: Site) -> None:
    site.files["replay.schema.json"] = write_json(replay_schema()).encode()
    site.add_page(
        "compare.html",
        "compare.html",
        script="compare",
        title="Compare two runs · statelab",
        description="Open two replay files, and see where their runs part.",
        other_name=OTHER_NAME,
        example=_example(site.course.catalog),
    )


def _example(catalog: Catalog) -> ComparisonExample:
    """A comparison that needs no Python: if there is one, a policy that spoils a sound run."""

    def faulty(side: Checked) -> bool:
        return bool(side.lab and side.lab.verdicts[side.replay.outcome.verdict].fault)

    pair = max(_pairs(catalog), key=lambda pair: faulty(pair[1]) - faulty(pair[0]))
    files: list[ExampleFile] = [
        {"name": name, "text": side.replay.to_json()}
        for name, side in zip(("example-1.json", "example-2.json"), pair, strict=True)
    ]
    return {"files": files, "report": compared(pair, catalog, OTHER_NAME)}


def _pairs(catalog: Catalog) -> Iterator[tuple[Checked, Checked]]:
    """Each lab's default run, beside the run with each value of its main setting."""
    for lab in map(catalog.lab, catalog.packages):
        baseline = trusted(play(set_up(lab, {})))
        for main in list(settings_of(lab.parameters).values())[:1]:
            for value in main.choices:
                with suppress(StatelabError):
                    yield baseline, trusted(play(set_up(lab, {main.name: value})))
