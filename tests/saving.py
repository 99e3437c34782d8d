"""A JSON file as people really save it, and replays with one thing changed."""

import codecs
import json


def changed(text, path, value):
    """The file with another value at a path such as "steps.3.state". `...` removes it."""
    data = holder = json.loads(text)
    *outer, last = (int(part) if part.isdigit() else part for part in path.split("."))
    for part in outer:
        holder = holder[part]
    if value is ...:
        del holder[last]
    else:
        holder[last] = value
    return json.dumps(data)


def _objects(text, change):
    return json.dumps(json.loads(text, object_hook=change))


#: These keep the value and the order of its keys.
ENCODINGS = {
    "as text": lambda text: text,
    "UTF-8": lambda text: text.encode(),
    "BOM": lambda text: text.encode("utf-8-sig"),
    "BOM in text": lambda text: "\ufeff" + text,
    "UTF-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "UTF-16 BE": lambda text: codecs.BOM_UTF16_BE + text.encode("utf-16-be"),
    "UTF-16 with no mark": lambda text: text.encode("utf-16-le"),
    "UTF-32": lambda text: text.encode("utf-32"),
    "UTF-16 BE with no mark": lambda text: text.encode("utf-16-be"),
    "UTF-32 with no mark": lambda text: text.encode("utf-32-le"),
    "UTF-32 BE with no mark": lambda text: text.encode("utf-32-be"),
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "CR": lambda text: text.replace("\n", "\r"),
    "minified": lambda text: json.dumps(json.loads(text), separators=(",", ":")),
    "tabs": lambda text: json.dumps(json.loads(text), indent="\t"),
    "no-break indents": lambda text: text.replace("  ", "\xa0 "),
    "4.0 for 4": lambda text: json.dumps(json.loads(text, parse_int=float)),
    "fence": lambda text: f"```json\n{text}```\n",
    "bare fence": lambda text: f"~~~~\n{text}~~~~",
    "fence in a message": lambda text: f"My run:\r\n\r\n``` JSON\r\n{text}```\r\nWhat is [this]?",
    "fence on one line": lambda text: f"```json {json.dumps(json.loads(text))}```",
    "unclosed fence": lambda text: f"```json\n{text}",
}
REWRITES = {
    "keys sorted": lambda text: json.dumps(json.loads(text), sort_keys=True),
    "keys reversed": lambda text: _objects(text, lambda o: dict(reversed(o.items()))),
    "extra keys": lambda text: _objects(text, lambda o: {"my note": [{"x": 1}], **o}),
}
