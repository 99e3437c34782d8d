"""Let Python 3.11 read the f-strings that the page's Python reads.

Since 3.12, a field may hold any expression: the string's own quotes, a backslash, a line break.
For 3.11 each f-string becomes a call of `str.format`, and no line moves. Delete this module when
statelab needs 3.12.
"""

import ast
import re
import sys

_OPENING = r"""(?:\b(?P<prefix>[rRfFbBuU]{1,2}))?(?P<quote>'{3}|"{3}|'|")"""
_CODE = re.compile(rf"#.*|{_OPENING}|[=!<>]=|\w+|[\s\S]")
_NEXT_STRING = re.compile(rf"(?P<gap>(?:[ \t]|\\\n)*){_OPENING}")
_NEXT_STRING_IN_BRACKETS = re.compile(rf"(?P<gap>(?:\s|\\\n|#.*\n)*){_OPENING}")
_TEXT = re.compile(r"\\N\{[^}]*\}|\\[^{}]|[\s\S]")
_RAW_TEXT = re.compile(r"\\[^{}]|[\s\S]")


def for_this_python(code: str) -> str:
    """The code as it is, unless this Python can read it only after a rewrite."""
    if sys.version_info >= (3, 12) or _parses(code):
        return code
    try:
        rewritten = _Rewriter(code).code()
    except (SyntaxError, RecursionError):
        return code
    return rewritten if _parses(rewritten) else code


def _parses(code: str) -> bool:
    try:
        ast.parse(code)
    except SyntaxError:
        return False
    return True


class _Rewriter:
    """Each method reads one part of the grammar, from `_at` on."""

    def __init__(self, source: str) -> None:
        self._source, self._at = source, 0

    def code(self, *, in_field: bool = False) -> str:
        """All the code, or the expression of one field."""
        written, depth = "", 0
        while token := _CODE.match(self._source, self._at):
            if in_field and depth == 0 and token[0] in ("}", "!", ":", "="):
                break
            self._at = token.end()
            depth += (token[0] in ("(", "[", "{")) - (token[0] in (")", "]", "}"))
            written += self._strings(token, in_field or depth > 0) if token["quote"] else token[0]
        return written

    def _strings(self, first: re.Match[str], in_brackets: bool) -> str:
        """Strings that stand side by side, which Python joins."""
        following = _NEXT_STRING_IN_BRACKETS if in_brackets else _NEXT_STRING
        values: list[str] = []
        opening: re.Match[str] | None = first
        template, has_fields = "", False
        while opening:
            self._at = opening.end()
            prefix, quote = (opening["prefix"] or "").lower(), opening["quote"]
            has_fields |= "f" in prefix
            text = self._text(prefix, quote, values)
            template += (
                f"{opening.groupdict().get('gap', '')}{prefix.strip('f')}{quote}{text}{quote}"
            )
            opening = following.match(self._source, self._at)
        if not has_fields:
            return self._source[first.start() : self._at]
        return f"({template}).format({', '.join(values)})"

    def _text(self, prefix: str, end: str, values: list[str]) -> str:
        """The inside of a string or of a format, as a template. Its fields go to `values`."""
        template = ""
        while not self._skip(end):
            if "f" in prefix and end != "}" and (brace := self._skip("{{") or self._skip("}}")):
                template += brace
            elif "f" in prefix and self._skip("{"):
                template += self._field(prefix, values)
            else:
                part = (_RAW_TEXT if "r" in prefix else _TEXT).match(self._source, self._at)
                if not part or (part[0] == "}" and "f" in prefix):
                    raise SyntaxError
                self._at = part.end()
                is_name = part[0].startswith("\\N")
                template += part[0] if is_name else part[0].replace("{", "{{").replace("}", "}}")
        return template

    def _field(self, prefix: str, values: list[str]) -> str:
        start = self._at
        expression = self.code(in_field=True)
        if not expression.strip():
            raise SyntaxError
        shows_itself = self._skip("=")
        while self._skip(" "):
            pass
        if shows_itself:
            values.append(repr(self._source[start : self._at]))
        values.append(f"({expression})")
        conversion = self._skip("!r") or self._skip("!s") or self._skip("!a")
        if self._skip(":"):
            style = f"{conversion}:{self._text(prefix, '}', values)}"
        elif self._skip("}"):
            style = conversion or ("!r" if shows_itself else "")
        else:
            raise SyntaxError
        return f"{'{}' if shows_itself else ''}{{{style}}}"

    def _skip(self, text: str) -> str:
        """Move past `text` and return it, if it comes next."""
        if not self._source.startswith(text, self._at):
            return ""
        self._at += len(text)
        return text
