"""`statelab labs`"""

from statelab.authoring.folders import open_catalog
from statelab.cli.options import AsJson, LabFolders
from statelab.cli.output import JsonOutput, check_output, write_file
from statelab.cli.terminal import print_table, say
from statelab.core.jsontext import JsonObject, write_json
from statelab.core.lab import AnyLab
from statelab.core.params import settings_of
from statelab.core.parsing import spell
from statelab.core.summary import fault_names


def labs(as_json: AsJson = False, output: JsonOutput = None, folders: LabFolders = None) -> None:
    """List the labs and their settings."""
    check_output(output, ".json", labs=folders)
    found = list(open_catalog(folders).values())
    if as_json or output:
        write_file(write_json([_described(lab) for lab in found]), output)
        return
    for lab in found:
        say(lab.id, "bold")
        settings = settings_of(lab.parameters).values()
        rows = [(s.name, spell(s.default), s.accepts, s.label) for s in settings]
        print_table(("Setting", "Default", "Values", "Meaning"), rows)


def _described(lab: type[AnyLab]) -> JsonObject:
    return {
        "id": lab.id,
        "version": lab.version,
        "actors": list(lab.actors),
        "verdicts": list(lab.verdicts),
        "faults": fault_names(lab),
        "params": lab.parameters.model_json_schema(),
    }
