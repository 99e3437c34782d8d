"""Rewrite the generated parts of reference.md from the models."""

import re
from pathlib import Path

from statelab.authoring.catalog import BUILT_IN
from statelab.core.params import Setting, settings_of
from statelab.core.parsing import spell
from statelab.core.runner import play, set_up

REFERENCE = Path(__file__).with_name("reference.md")
_GENERATED = re.compile(r"(<!-- generated: (\w+) -->\n).*?(<!-- end -->)", re.DOTALL)


def regenerate(text: str) -> str:
    return _GENERATED.sub(lambda part: part[1] + _tables(part[2]) + part[3], text)


def _tables(name: str) -> str:
    lab = BUILT_IN.lab(name)
    metrics = play(set_up(lab, {})).outcome.metrics
    names = {"Actors": lab.actors, "Verdicts": lab.verdicts, "Metrics": metrics}
    return "\n".join(
        [
            "| Parameter | Values | Default | Meaning |",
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
    REFERENCE.write_text(regenerate(REFERENCE.read_text(encoding="utf-8")), encoding="utf-8")
