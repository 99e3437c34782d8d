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
        "The user asks again. The chat holds a call with no result, so it is refused.",
    ),
}
_SHIELDED = "The cancel reaches the agent, and the booking goes on."
_TYPES = "The turn is over, and the user types the next question."
#: A task's step that changes no shared value, by the role of the chat's last message.
_BETWEEN = {
    ("agent", "user"): "The agent's task starts, and waits for its model.",
    ("agent", "result"): "The agent has the result, and waits for its model.",
    ("run_tool", "call"): "The booking starts, as a task of its own.",
}


def in_words(step: ProgramStep, stop: str) -> Move:
    before: Any = step.before
    after: Any = step.after
    if after["chat"] != before["chat"]:
        return step.say(*_WRITES[after["chat"][-1][1]], read=())
    if after["tables"] != before["tables"]:
        return step.say("book", "The restaurant books the table. Its reply is on its way.")
    if step.actor == "user-timeout":
        return step.say("time_out", "The time is up, and the timeout cancels the agent's task.")
    role = after["chat"][-1][0]
    if step.actor != "user":
        return _by_task(step, role)
    if ["error", "Refused"] in after["chat"]:
        return step.say("too_late", "The result is there now, but the user has had an error.")
    return _by_button(step, role) if stop == "button" else _by_timeout(step)


def _by_task(step: ProgramStep, last_role: str) -> Move:
    if step.operation == "cancelled":
        return step.say("cancelled", _SHIELDED if last_role == "call" else "The agent stops.")
    text = _BETWEEN.get((step.actor, last_role))
    return step.say("run", text) if text and step.operation == "run" else step.move


def _by_button(step: ProgramStep, last_role: str) -> Move:
    if last_role == "agent":
        return step.say("stop", "The user presses Stop, but the agent has already finished.")
    if step.operation == "run":
        return step.say("run", _TYPES)
    awaited = "the tool" if last_role == "call" else "its model"
    return step.say("stop", f"The user presses Stop, while the agent waits for {awaited}.")


def _by_timeout(step: ProgramStep) -> Move:
    if step.operation == "run":
        return step.say("run", _TYPES)
    return step.say(
        "give_up", "The turn has ended. Only now does its cancel become a TimeoutError."
    )
