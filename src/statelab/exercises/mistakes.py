"""What went wrong in a learner's code, and on which line."""

from types import TracebackType
from typing import TypedDict

from statelab.core.words import shorten

#: The file name of a learner's code, by which its frames are told from statelab's.
FILE = "<your code>"
_MAX_MESSAGE = 500


class MistakeData(TypedDict):
    message: str
    line: int | None
    call: str | None


class Mistake(BaseException):
    """Like `KeyboardInterrupt`, it gets past a learner's `except Exception`."""

    def __init__(self, message: str, line: int | None = None, call: str | None = None) -> None:
        super().__init__(message)
        self.message = message
        self.line = line
        #: The call that went wrong, as Python.
        self.call = call

    def to_data(self) -> MistakeData:
        return {"message": self.message, "line": self.line, "call": self.call}


def explain(error: BaseException) -> Mistake:
    """An exception, at the last of the learner's lines that it came through."""
    if isinstance(error, Mistake):
        return error
    kind = type(error).__name__
    if isinstance(error, SyntaxError) and error.filename == FILE:
        return Mistake(f"{kind}: {error.msg}", error.lineno)
    message = shorten(f"{kind}: {_words(error)}".removesuffix(": "), _MAX_MESSAGE)
    return Mistake(message, _last_line(error.__traceback__))


def _words(error: BaseException) -> str:
    # Only traceback knows "Did you mean…?", and how to survive a broken __str__.
    from traceback import TracebackException

    described = TracebackException.from_exception(error, limit=0, lookup_lines=False)
    text = next(iter(described.format_exception_only()), "")
    return str(error) if isinstance(error, SyntaxError) else text.partition(": ")[2].strip()


def _last_line(traceback: TracebackType | None) -> int | None:
    line = None
    while traceback:
        # A frame that has run nothing is only where a recursion ran out of room.
        if traceback.tb_frame.f_code.co_filename == FILE and traceback.tb_lasti > 0:
            line = traceback.tb_lineno
        traceback = traceback.tb_next
    return line
