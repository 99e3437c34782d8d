"""compare.html, and the schema of the files that it reads."""

from typing import TypedDict

from statelab.authoring.catalog import Catalog
from statelab.browser.replay import Compared, compared
from statelab.core.jsontext import write_json
from statelab.core.runner import play, set_up
from statelab.replays.format import replay_schema
from statelab.replays.verification import CheckedReplay, trusted
from statelab.site.pages.lab import main_runs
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
        script="compare",
        title="Compare two runs",
        description="Open two replay files, and see where their runs part.",
        other_name=OTHER_NAME,
        example=_example(site.catalog),
    )


def _example(catalog: Catalog) -> ComparisonExample:
    """A comparison that needs no Python: if there is one, a policy that spoils a sound run."""

    def faulty(side: CheckedReplay) -> bool:
        return bool(side.lab and side.lab.verdicts[side.replay.outcome.verdict].fault)

    pairs = []
    for lab in catalog.values():
        baseline = trusted(play(set_up(lab, {})))
        pairs += [(baseline, trusted(run)) for run in main_runs(lab)]
    pair = max(pairs, key=lambda pair: faulty(pair[1]) - faulty(pair[0]))
    files: list[ExampleFile] = [
        {"name": name, "text": side.replay.to_json()}
        for name, side in zip(("example-1.json", "example-2.json"), pair, strict=True)
    ]
    return {"files": files, "report": compared(pair, catalog, OTHER_NAME)}
