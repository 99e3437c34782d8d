"""The playground, whose address is workbench.html, and cell.js for course pages."""

import json
from collections.abc import Iterator
from importlib.resources import files
from typing import TypedDict

from statelab.core.runner import play, set_up
from statelab.site.lessons.saved_figure import page_around_scene
from statelab.site.manifest import ASSETS
from statelab.site.site import Site

#: The menu, in order. Each example has a twin whose name ends in "_fixed".
BROKEN_EXAMPLES = {
    "Examples in plain asyncio": (
        "token_count",
        "timeout",
        "token_refresh",
        "job_queue",
        "connection",
    ),
    "Examples with a World": (
        "lost_update",
        "overspend",
        "summary",
        "handoff",
        "lock_order",
        "resend",
    ),
}
BLANK_PROGRAMS = {"new_program": "New program", "my_program": "New program with a World"}


class ExampleProgram(TypedDict):
    name: str
    group: str
    title: str
    code: str


class Starter(TypedDict):
    name: str
    code: str
    #: The address of the lab's code challenge, if it has one.
    challenge: str | None


def examples() -> Iterator[ExampleProgram]:
    """The playground's examples. The first is the one that the playground opens with."""
    for group, names in BROKEN_EXAMPLES.items():
        for name in names:
            # A broken example's docstring starts with its title and a colon.
            title = _code_of(name).lstrip('"').partition(":")[0]
            for twin, label in {name: title, f"{name}_fixed": f"{title}, fixed"}.items():
                yield {"name": twin, "group": group, "title": label, "code": _code_of(twin)}
    for name, title in BLANK_PROGRAMS.items():
        yield {"name": name, "group": "Start afresh", "title": title, "code": _code_of(name)}


def _code_of(example: str) -> str:
    return (files("statelab.programs") / "examples" / f"{example}.py").read_text("utf-8")


def add_to(site: Site) -> None:
    bundled = json.loads(site.manifest.path("playground.json").read_bytes())
    for name in (*bundled["pyscript"], *bundled["python"]):
        site.files[f"assets/{name}"] = (ASSETS / name).read_bytes()
    runtime = bundled["runtime"] | {"labs": site.runtime.describe()["labs"]}
    cell = site.manifest.path("cell.js").read_text("utf-8")
    site.files["cell.js"] = f"{{const LABS={json.dumps(runtime['labs'])};\n{cell}}}".encode()

    site.add_page(
        "workbench.html",
        template="playground.html",
        script="playground",
        title="Playground",
        description="Write Python, and have it checked in every schedule.",
        examples=list(examples()),
        starters=_starters(site),
        figure_page=site.add_data("figure-page", page_around_scene()),
        runtime=runtime,
    )


def _starters(site: Site) -> dict[str, Starter]:
    """The code that #lab=ID and #cell open when nothing is saved, by the key of what is saved."""
    starters: dict[str, Starter] = {}
    for lab in site.catalog:
        listing = site.catalog.view(lab)(play(set_up(site.catalog.lab(lab), {}))).listing()
        challenges = site.contents[lab].challenges
        links = (f"{lab}.html#ui.challenge={c.id}" for c in challenges if c.kind == "code")
        starters[f"lab.{lab}"] = {
            "name": lab.replace("-", "_"),
            "code": (listing and listing.program) or _script(lab),
            "challenge": next(links, None),
        }
    first = next(iter(site.catalog))
    return starters | {"cell": {"name": "script", "code": _script(first), "challenge": None}}


def _script(lab: str) -> str:
    return (
        f'import statelab\n\nreplay = statelab.run("{lab}")\n'
        "for step in replay.steps:\n    print(step.text)\n\n"
        f'statelab.explore("{lab}").verdicts\n'
    )
