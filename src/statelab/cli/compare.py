"""`statelab compare`"""

from typing import Annotated

import typer

from statelab.authoring.folders import open_catalog
from statelab.cli.options import AsJson, LabFolders
from statelab.cli.output import JsonOutput, check_output, write_file
from statelab.cli.terminal import plain, print_table, say
from statelab.cli.verify import open_file, require_one_stdin, say_status
from statelab.core.values import in_words
from statelab.core.words import listing, shorten
from statelab.replays.alignment import Row
from statelab.replays.comparison import Comparison

Baseline = Annotated[str, typer.Argument(metavar="A", help="The baseline's replay file, or -.")]
Other = Annotated[str, typer.Argument(metavar="B", help="The other run's replay file, or -.")]


def compare(
    baseline: Baseline,
    other: Other,
    as_json: AsJson = False,
    output: JsonOutput = None,
    folders: LabFolders = None,
) -> None:
    """Compare two replay files of one lab. Exit 1 if they differ."""
    check_output(output, ".json", [baseline, other], folders)
    require_one_stdin([baseline, other])
    catalog = open_catalog(folders)
    comparison = Comparison(open_file(baseline, catalog), open_file(other, catalog))
    if as_json or output:
        write_file(comparison.to_json(), output)
    else:
        for name, checked in ((baseline, comparison.baseline), (other, comparison.other)):
            if checked.status != "verified":
                say_status(name, checked)
        if not comparison.same:
            _print_differences(comparison)
        say(comparison.summary, "bold")
    raise typer.Exit(0 if comparison.same else 1)


def _print_differences(comparison: Comparison) -> None:
    labels = comparison.labels
    if comparison.params:
        params = [(n, labels.value(n, a), labels.value(n, b)) for n, a, b in comparison.params]
        print_table(("Setting", "Baseline", "Other"), params)
    if comparison.parting:
        rows = [
            (row.baseline or "", row.other or "", row.actor, row.action, _remark(comparison, row))
            for row in comparison.rows
        ]
        print_table(("Baseline", "Other", "Actor", "Action", "Differs in"), rows)
    metrics = [
        [
            plain(cell, "bold" * pair.differs)
            for cell in (label, *(in_words(v, 60) for v in pair[1:]))
        ]
        for label, pair in comparison.results
    ]
    print_table(("Metric", "Baseline", "Other"), metrics)
    say(comparison.parting or "Every step is the same in both runs.")


def _remark(comparison: Comparison, row: Row) -> str:
    if row.baseline is None or row.other is None:
        return "(baseline only)" if row.baseline else "(other only)"
    parts = comparison.differing_parts(row.baseline, row.other)
    return shorten(listing(parts), 60) if parts else ""
