"""Rewrite the generated part of each lab's README.md from its model."""

import re
from pathlib import Path

from statelab.authoring.catalog import BUILT_IN, LABS_FOLDER
from statelab.core.params import Setting, settings_of
from statelab.core.parsing import spell
from statelab.core.runner import play, set_up

READMES = sorted(LABS_FOLDER.glob("*/README.md"))
_GENERATED = re.compile(r"(<!-- generated -->\n).*?(<!-- end -->)", re.DOTALL)


def regenerate(readme: Path) -> str:
    tables = _tables(readme.parent.name)
    return _GENERATED.sub(lambda part: part[1] + tables + part[2], readme.read_text("utf-8"))


def _tables(name: str) -> str:
    lab = BUILT_IN.lab(name)
    metrics = play(set_up(lab, {})).outcome.metrics
    names = {"Actors": lab.actors, "Verdicts": lab.verdicts, "Metrics": metrics}
    return "\n".join(
        [
            "| Setting | Values | Default | Meaning |",
            "| --- | --- | --- | --- |",
            *map(_row, settings_of(lab.parameters).values()),
            "",
            *(f"- {kind}: {', '.join(f'`{n}`' for n in found)}" for kind, found in names.items()),
            "",
        ]
    )


def _row(setting: Setting) -> str:
    values = ", ".join(f"`{value}`" for value in setting.choices) or setting.accepts
    meaning = [f"**{setting.label}.** {setting.help}"]
    meaning += [f"`{value}`: {text}" for value, text in setting.meanings.items()]
    meaning += [setting.only.otherwise] if setting.only else []
    return f"| `{setting.name}` | {values} | `{spell(setting.default)}` | {' '.join(meaning)} |"


if __name__ == "__main__":
    for path in READMES:
        path.write_text(regenerate(path), encoding="utf-8")
