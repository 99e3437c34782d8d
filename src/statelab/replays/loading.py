"""Read a replay file as it stands. Whether its lab agrees is for `verification` to say."""

from pydantic import ValidationError

from statelab.core.differences import brief
from statelab.core.errors import StatelabError
from statelab.core.jsontext import Json, read_json
from statelab.replays.format import FORMAT, VERSION, Replay

_FIX = "Use a file from Export replay JSON, or from `statelab run LAB --json`."

# Other JSON that is likely to be lying beside a replay, by keys that give it away.
_LOOKALIKES = {
    ("schedules", "verdicts"): "the result of `statelab explore`",
    ("baseline", "parting"): "the result of `statelab compare`",
    ("source", "findings"): "the result of `statelab inspect`",
    ("events",): "a framework's dump, which `statelab inspect` reads",
    ("$schema", "properties"): "a JSON Schema",
}
_KINDS = {list: "a list", str: "a string", bool: "a boolean", int: "a number", float: "a number"}
_WANTED = {
    "string_type": "a string",
    "int_type": "a whole number",
    "list_type": "a list",
    "dict_type": "an object",
    "model_type": "an object",
}


def read_replay(data: str | bytes) -> Replay:
    value = read_json(data)
    _require_format(value)
    _require_version(value.get("version"))
    try:
        return Replay.model_validate(value)
    except ValidationError as error:
        raise StatelabError(f"This replay is damaged: {_damage(error)}. Export it again.") from None


def _require_format(value: Json) -> None:
    if not isinstance(value, dict):
        cause = f"it is {_KINDS.get(type(value), 'null')}, where a replay is an object"
    elif value.get("format") == FORMAT:
        return
    elif "format" in value:
        cause = f"its format is {brief(value['format'])}, not {brief(FORMAT)}"
    else:
        kinds = (kind for keys, kind in _LOOKALIKES.items() if all(key in value for key in keys))
        kind = next(kinds, None)
        cause = f"it looks like {kind}" if kind else f'it has no "format": {brief(FORMAT)}'
    raise StatelabError(f"This JSON is not a statelab replay: {cause}. {_FIX}")


def _require_version(version: Json) -> None:
    if type(version) is not int or version < 1:
        fault = "missing" if version is None else f"{brief(version)}, not a whole number from 1"
        raise StatelabError(f"This replay is damaged: its version is {fault}. Export it again.")
    if version > VERSION:
        raise StatelabError(
            f"This replay has version {brief(version)}, which is newer than this statelab can read "
            f"(up to version {VERSION}). Open it in a newer statelab."
        )


def _damage(error: ValidationError) -> str:
    first = error.errors()[0]
    match first["loc"]:
        case ("steps", int(index), *inside):
            place = " of ".join([*map(str, inside), f"step {index + 1}"])
        case ("schedule", int(index)):
            place = f"step {index + 1} of the schedule"
        case path:
            place = ".".join(map(str, path))
    if first["type"] == "missing":
        return f"{place} is missing"
    if first["type"] == "too_long":
        return f"{place} is longer than the limit of {first['ctx']['max_length']:,} steps"
    wanted = _WANTED.get(first["type"])
    reason = f"it should be {wanted}" if wanted else first["msg"].replace("Input", "it").lower()
    return f"{place} is {brief(first['input'])}, but {reason}"
