"""Each step, in the words of the story."""

from typing import Any

from statelab import Move, ProgramStep

#: For the last message that a step adds to the chat: the step's action, and its sentence.
_WRITES = {
    "Book a table": ("ask", "The user asks for a table. The agent asks its model what to do."),
    "book_table()": ("call", "The model calls the booking tool. The request is on its way."),
    "Booked": ("result", "The restaurant's reply arrives, and the chat gets the result “Booked”."),
    "Cancelled": ("record", "The agent catches the cancel, and writes the result “Cancelled”."),
    "Done!": ("reply", "The model reads the result, and the agent tells the user."),
    "Yes": ("ask_again", "The user asks again. The chat says “Booked”, so the model says yes."),
    "No": ("ask_again", "The user asks again. The chat holds no booking, so the model says no."),
    "Refused": (
        "ask_again",
        "The user asks again. The chat holds a call with no result, so the model refuses it.",
    ),
}


def in_words(step: ProgramStep) -> Move:
    before: Any = step.before
    after: Any = step.after
    if after["chat"] != before["chat"]:
        return step.say(*_WRITES[after["chat"][-1][1]], read=())
    if after["tables"] != before["tables"]:
        return step.say("book", "The restaurant books the table. Its reply is on its way.")
    if step.actor == "user-timeout":
        return step.say("time_out", "The time is up, and the timeout cancels the agent's task.")
    role = after["chat"][-1][0]
    if step.actor == "user":
        return _of_the_user(step, role, is_refused=["error", "Refused"] in after["chat"])
    if step.operation == "cancelled" and role == "call":
        return step.say("cancelled", "The cancel reaches the agent, and the booking goes on.")
    return step.move


def _of_the_user(step: ProgramStep, role: str, *, is_refused: bool) -> Move:
    """`role` is that of the chat's last message."""
    if is_refused:
        return step.say("too_late", "The result is there now, but the user has had an error.")
    if step.operation == "run" and step.variables.get("stopped") is not False:
        return step.move
    if "stopped" not in step.variables:
        return step.say("give_up", "Only outside the turn does the cancel become a TimeoutError.")
    if not step.variables["stopped"]:
        return step.say("stop", "The user presses Stop, but the agent has already finished.")
    awaited = "the tool" if role == "call" else "its model"
    return step.say("stop", f"The user presses Stop, while the agent waits for {awaited}.")
