"""workbench.html, and cell.js for course pages."""

import json
from collections.abc import Iterator
from importlib.resources import files
from typing import TypedDict

from statelab.site.lessons.saved_figure import page_around_scene
from statelab.site.manifest import ASSETS
from statelab.site.site import Site

#: In the order of the menu. Each has a twin whose name ends in "_fixed".
BROKEN_EXAMPLES = ("lost_update", "overspend", "summary", "handoff", "lock_order", "resend")


class ExampleProgram(TypedDict):
    name: str
    title: str
    code: str


def examples() -> Iterator[ExampleProgram]:
    """A broken example's docstring starts with its title and a colon. The last is a blank start."""
    folder = files("statelab.programs") / "examples"
    for name in BROKEN_EXAMPLES:
        broken, fixed = ((folder / f"{name}{end}.py").read_text("utf-8") for end in ("", "_fixed"))
        title = broken.lstrip('"').partition(":")[0]
        yield {"name": name, "title": title, "code": broken}
        yield {"name": f"{name}_fixed", "title": f"{title}, fixed", "code": fixed}
    start = (folder / "my_program.py").read_text("utf-8")
    yield {"name": "my_program", "title": "New program", "code": start}


def add_to(site: Site) -> None:
    bundled = json.loads(site.manifest.path("workbench.json").read_bytes())
    for name in (*bundled["pyscript"], *bundled["python"]):
        site.files[f"assets/{name}"] = (ASSETS / name).read_bytes()
    runtime = bundled["runtime"] | {"labs": site.runtime.describe()["labs"]}
    cell = site.manifest.path("cell.js").read_text("utf-8")
    site.files["cell.js"] = f"{{const LABS={json.dumps(runtime['labs'])};\n{cell}}}".encode()

    labs = site.catalog.packages
    site.add_page(
        "workbench.html",
        script="workbench",
        title="Workbench",
        description="Write a program or a policy in Python, and have it checked in every schedule.",
        examples=list(examples()),
        figure_page=site.add_data("figure-page", page_around_scene()),
        labs=list(labs),
        cell=_first_cell(next(iter(labs))),
        runtime=runtime,
        pyscript=bundled["pyscript"],
    )


def _first_cell(lab: str) -> str:
    return (
        f'import statelab\n\nreplay = statelab.run("{lab}")\n'
        "for step in replay.steps:\n    print(step.text)\n\n"
        f'statelab.explore("{lab}").verdicts\n'
    )
