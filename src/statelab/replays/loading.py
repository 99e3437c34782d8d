"""Read a file that statelab wrote. Whether a replay's lab agrees is for `verification` to say."""

from typing import TypeVar, get_args

from pydantic import BaseModel, ValidationError

from statelab.core.errors import StatelabError, quote
from statelab.core.jsontext import Json, read_json
from statelab.core.validation import explain
from statelab.replays.format import Replay

File = TypeVar("File", bound=BaseModel)

# Other JSON that is likely to be in the same folder, by the keys that only it has.
_OTHER_FILES = {
    ("schedules", "verdicts"): "the result of `statelab explore`",
    ("baseline", "parting"): "the result of `statelab compare`",
    ("source", "findings"): "the result of `statelab inspect`",
    ("events",): "a framework's trace, which `statelab inspect` reads",
    ("$schema", "properties"): "a JSON Schema",
}


def read_replay(data: str | bytes) -> Replay:
    fix = "Use a file from Export replay JSON, or from `statelab run LAB -o FILE`."
    return read_saved(data, Replay, "replay", fix)


def read_saved(data: str | bytes, model: type[File], noun: str, fix: str) -> File:
    """Read a saved file. `model` declares its `format` and `version`, each as a `Literal`."""
    value = read_json(data)
    (name,), (newest,) = (get_args(model.model_fields[k].annotation) for k in ("format", "version"))
    if not isinstance(value, dict) or value.get("format") != name:
        raise StatelabError(f"This JSON is not a statelab {noun}: {_what_it_is(value)}. {fix}")
    version = value.get("version")
    if type(version) is not int:  # The model would take true for 1.
        fault = "is missing" if version is None else f"cannot be {quote(version)}"
        raise StatelabError(f"This {noun} is damaged: version {fault}. {fix}")
    if version > newest:
        raise StatelabError(
            f"This {noun} has version {quote(version)}, which is newer than this statelab can read "
            f"(up to version {newest}). Open it in a newer statelab."
        )
    try:
        return model.model_validate(value)
    except ValidationError as error:
        raise StatelabError(f"This {noun} is damaged: {explain(error)} {fix}") from None


def _what_it_is(value: Json) -> str:
    if not isinstance(value, dict):
        return f"it is {'a list' if isinstance(value, list) else 'one value'}, not an object"
    if "format" in value:
        return f"its format is {quote(value['format'])}"
    kinds = (kind for keys, kind in _OTHER_FILES.items() if all(key in value for key in keys))
    return next((f"it looks like {kind}" for kind in kinds), 'it has no "format"')
