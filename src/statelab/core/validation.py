"""What pydantic refuses, in statelab's words."""

from pydantic import ValidationError

from statelab.core.errors import quote

#: Messages for the kinds of error whose own message names a Python type.
_WANTED = {
    "string_type": "text in quotes",
    **dict.fromkeys(("int_type", "int_parsing", "int_from_float"), "a whole number"),
    **dict.fromkeys(("list_type", "tuple_type"), "a list in square brackets"),
    **dict.fromkeys(
        ("dict_type", "model_type", "model_attributes_type"), "keys and values in curly brackets"
    ),
}


def explain(error: ValidationError, *, skip: int = 0) -> str:
    """Where the first mistake is, and how to mend it. `skip` leaves out the outer places."""
    first = error.errors()[0]
    path, details = first["loc"][skip:], first.get("ctx", {})
    place = ", ".join(f"item {part + 1}" if isinstance(part, int) else part for part in path)
    match first["type"]:
        case "missing":
            return f"{place} is missing."
        case "value_error":
            reason = f"{str(details.get('error', first['msg'])).rstrip('.')}."
            return f"{place}: {reason}" if place else reason
        case "too_short":
            return f"{place} is too short. Give at least {details['min_length']:,}."
        case "too_long":
            return f"{place} is longer than the limit of {details['max_length']:,}."
        case "union_tag_not_found":
            return f"The key {details['discriminator']} is missing."
        case "union_tag_invalid":
            key, tags = details["discriminator"], details["expected_tags"]
            return f"The key {key} cannot be {quote(details['tag'])}. Choose from {tags}."
        case kind:
            fix = f"Use {_WANTED[kind]}" if kind in _WANTED else first["msg"].rstrip(".")
            return f"{place or 'This'} cannot be {quote(first['input'])}. {fix}."
