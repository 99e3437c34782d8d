"""A Stop, or a timeout, cancels an agent while it books a table. script.py is the program."""

from typing import Any, ClassVar, Literal

from statelab import AsyncioProgram, Move, Params, ProgramStep, Thing, Verdict, setting

from .things import BOOK, CHAT
from .words import in_words


class StopButtonParams(Params):
    design: Literal["except_exception", "record_cancelled", "shield_only", "finish_first"] = (
        setting(
            "except_exception",
            "Design",
            "What the agent does if it is cancelled during a tool call.",
            choices={
                "except_exception": "Catch errors",
                "record_cancelled": "Record the cancel",
                "shield_only": "Shield",
                "finish_first": "Shield and wait",
            },
            meanings={
                "except_exception": "The tool runs inside try and except Exception.",
                "record_cancelled": "A cancelled call gets the result “Cancelled”.",
                "shield_only": "The booking is a task of its own, which the cancel does not reach.",
                "finish_first": "The agent shields the booking, and waits for it before it stops.",
            },
        )
    )
    stop: Literal["button", "timeout"] = setting(
        "button",
        "Stopped by",
        "What cancels the agent.",
        meanings={
            "button": "The user presses Stop, which calls task.cancel().",
            "timeout": "The turn runs inside asyncio.timeout().",
        },
    )


class StopButton(AsyncioProgram[StopButtonParams]):
    id = "stop-button"
    parameters = StopButtonParams
    script = "script.py"
    shared = ("chat", "tables")
    actors: ClassVar = {
        "user": "User",
        "agent": "Agent",
        "run_tool": "Booking",
        "user-timeout": "Timeout",
    }
    verdicts: ClassVar = {
        "no_result": Verdict("Chat is broken", "leave a call with no result"),
        "wrong_result": Verdict("Chat is wrong", "record “Cancelled” for a booked table"),
        "late_result": Verdict("Result too late", "start the next turn before the result"),
        "ok": Verdict("Chat is right", "keep the chat whole and true", fault=False),
    }
    metric_labels: ClassVar = {
        "tables": "Tables booked",
        "result": "Result in the chat",
        "reply": "Next reply",
    }

    def measure(self, state: dict[str, Any]) -> dict[str, Any]:
        chat = state["chat"]
        return {
            "tables": len(state["tables"]),
            "result": dict(chat).get("result", "None"),
            "reply": chat[chat.index(["user", "Is it booked?"]) + 1][1],
        }

    def things(self) -> list[Thing]:
        return [CHAT, BOOK]

    def word(self, step: ProgramStep) -> Move:
        return in_words(step, self.params.stop)
