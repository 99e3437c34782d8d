"""Check what a lab's class declares: its id, actors, verdicts, methods and settings."""

import re
from collections.abc import Collection, Iterable, Mapping
from inspect import signature

from pydantic import PydanticUserError, ValidationError

from statelab.authoring.mistakes import mistake_at, reporting_mistakes
from statelab.core.errors import quote
from statelab.core.lab import AnyLab, Lab, Verdict
from statelab.core.params import Params, settings_of
from statelab.core.parsing import fold
from statelab.core.validation import explain
from statelab.core.words import listing

#: The site's other pages and folders.
PAGES = ("assets", "compare", "embed", "glossary", "index", "inspect", "workbench")

#: A setting's name is a key in a link, and an attribute of the element that embeds the lab.
_LINK_KEYS = ("lab", "step", "schedule")
_HTML_ATTRIBUTES = re.compile(
    "accesskey|autocapitalize|autocorrect|autofocus|class|contenteditable|dir|draggable|"
    "enterkeyhint|exportparts|hidden|id|inert|inputmode|is|item(id|prop|ref|scope|type)|lang|nonce|"
    "markdown|part|popover|role|slot|spellcheck|style|tabindex|title|translate|"
    "writingsuggestions|on(abort|blur|cancel|change|click|close|copy|cut|drag|drop|ended|error|"
    "focus|input|invalid|load|paste|pause|play|progress|reset|resize|scroll|select|submit|toggle|"
    "wheel|(animation|before|drag|key|mouse|pointer|touch|transition)[a-z]+)"
)
_EXAMPLES = {
    "id": '"my-lab"',
    "parameters": "MyParams, a class that extends statelab.Params",
    "actors": '{"a": "Worker A"}',
    "verdicts": '{"lost": Verdict("Work lost", "lose work")}',
}


def check_declarations(lab: type[AnyLab]) -> None:
    for name, example in _EXAMPLES.items():
        if not hasattr(lab, name):
            raise mistake_at(lab, name, f"{lab.__name__} has no {name}. Add {name} = {example}.")
    _check_identity(lab)
    _check_methods(lab)
    for name, kind in (("actors", str), ("verdicts", Verdict)):
        table = getattr(lab, name)
        values = table.values() if isinstance(table, Mapping) else ()
        if not (values and all(isinstance(value, kind) for value in values)):
            raise mistake_at(lab, name, f"{name} must be a dict such as {_EXAMPLES[name]}.")
        _check_names(lab, name, table)
    if not (isinstance(lab.parameters, type) and issubclass(lab.parameters, Params)):
        raise mistake_at(lab, "parameters", f"Write parameters = {_EXAMPLES['parameters']}.")
    for name in lab.parameters.model_fields:
        _check_parameter(lab.parameters, name)
    _check_defaults(lab.parameters)


def _check_identity(lab: type[AnyLab]) -> None:
    if not (isinstance(lab.id, str) and re.fullmatch(r"[a-z0-9][a-z0-9_-]{0,59}", lab.id)):
        raise mistake_at(
            lab, "id", f"The id {quote(lab.id)} cannot name a page. Use a to z, digits, - and _."
        )
    if lab.id in PAGES:
        raise mistake_at(lab, "id", f"The site uses the name {quote(lab.id)}. Choose another id.")
    if type(lab.version) is not int or lab.version < 1:
        raise mistake_at(
            lab, "version", f"version is a whole number from 1, not {quote(lab.version)}."
        )


def _check_methods(lab: type[AnyLab]) -> None:
    if missing := sorted(lab.__abstractmethods__):
        wanted = listing(map(_call, missing))
        raise mistake_at(lab, "", f"{lab.__name__} is not complete. Add {wanted}.")
    for name in ("__init__", *sorted(Lab.__abstractmethods__), "choose", "identity", "faults"):
        arguments = list(signature(getattr(Lab, name)).parameters)
        is_unbound = isinstance(vars(lab).get(name), staticmethod | classmethod)
        try:
            signature(getattr(lab, name)).bind(*arguments[is_unbound:])
        except TypeError:
            raise mistake_at(lab, name, f"{name} must be a method: def {_call(name)}.") from None


def _call(method: str) -> str:
    # An abstract method of the author's own has no signature in Lab.
    arguments = signature(getattr(Lab, method)).parameters if hasattr(Lab, method) else ["self"]
    return f"{method}({', '.join(arguments)})"


def _check_names(lab: type[AnyLab], member: str, names: Collection[object]) -> None:
    for name in names:
        if not (isinstance(name, str) and re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9_-]*", name)):
            raise mistake_at(
                lab,
                member,
                f"A link cannot carry the name {quote(name)}. "
                f"In the keys of {member}, use only letters, digits, - and _.",
            )
    if clash := _clash(map(str, names)):
        raise mistake_at(lab, member, clash)


def _check_parameter(params: type[Params], name: str) -> None:
    field = params.model_fields[name]
    if name in _LINK_KEYS:
        fault = "has a meaning of its own in links. Rename it"
    elif _HTML_ATTRIBUTES.fullmatch(name):
        fault = "is an HTML attribute, so an embed could not set it. Rename it"
    elif not re.fullmatch(r"[a-z][a-z0-9_]*", name):
        fault = "cannot go in a link or an embed. Use a to z, digits and _"
    elif field.alias or field.validation_alias:
        fault = "has an alias. Remove it: links use the setting's own name"
    elif field.is_required():
        fault = f'has no default. Write {name}: TYPE = setting(DEFAULT, "Label")'
    else:
        return
    raise mistake_at(params, name, f"The setting {quote(name)} {fault}.")


def _check_defaults(params: type[Params]) -> None:
    fields = params.model_fields.items()
    defaults = {name: field.get_default(call_default_factory=True) for name, field in fields}
    try:
        with reporting_mistakes():
            params.model_validate(defaults)
            settings = settings_of(params)
    except ValidationError as error:
        name = str(next(iter(error.errors()[0]["loc"]), ""))
        raise mistake_at(params, name, f"A default is not allowed: {explain(error)}") from None
    # The setting has bounds on a text, or an unknown type.
    except (TypeError, PydanticUserError) as error:
        cause = str(error).partition("\n")[0].rstrip(".")
        raise mistake_at(params, "", f"A setting's type cannot be used: {cause}.") from None
    for name, setting in settings.items():
        if clash := _clash(setting.choices):
            raise mistake_at(params, name, clash)


def _clash(names: Iterable[str]) -> str | None:
    seen: dict[str, str] = {}
    for name in names:
        if (other := seen.setdefault(fold(name), name)) != name:
            return f"{quote(other)} and {quote(name)} are one name in a link. Rename one."
    return None
