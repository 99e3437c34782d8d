"""Each step in the story's own terms."""

from typing import Any

from statelab import Move, ProgramStep

QUESTIONS = {"first": "Q1", "second": "Q2"}
#: What each message says. The code and the snapshot use the short names.
TEXTS = {
    "Q1": "Find me a hotel",
    "A1": "Hotel Sol has a room",
    "Q2": "And a train?",
    "A2": "There is one at 9:05",
}
_TOPICS = {"Q1": "hotel", "Q2": "train"}
#: Each way that the thread can end. Brackets mark a summary.
THREADS = {
    "Q1 A1": "only the hotel",
    "Q2 A2": "only the train",
    "Q1 A1 Q2 A2": "the hotel, then the train",
    "Q2 A2 Q1 A1": "the train, then the hotel",
    "[Q1 A1]": "only a summary of the hotel",
    "[Q2 A2]": "only a summary of the train",
    "[Q1 A1] Q2 A2": "a summary of the hotel, then the train",
    "[Q2 A2] Q1 A1": "a summary of the train, then the hotel",
    "[Q1 A1 Q2 A2]": "a summary of the hotel and the train",
    "[Q2 A2 Q1 A1]": "a summary of the train and the hotel",
}


def messages_in(thread: Any) -> list[str]:
    """Those that a summary stands for count too."""
    return [message for entry in thread for message in entry.strip("[]").split()]


def is_summarised(thread: Any) -> bool:
    return any(entry.startswith("[") for entry in thread)


def exchanges(messages: list[str]) -> str:
    """Questions with their answers, as in "the messages about the hotel"."""
    topics = (f"the {_TOPICS[name]}" for name in messages if name in _TOPICS)
    return f"the messages about {' and '.join(topics)}"


def in_words(step: ProgramStep) -> Move:
    if step.actor == "summariser":
        return _summariser(step)
    who, question = step.who, QUESTIONS[step.actor]
    asked = f"“{TEXTS[question]}”"
    match step.operation, step.key:
        case "lock", _:
            return step.say("lock", f"{who} takes the lock. Any other run must wait its turn.")
        case "unlock", _:
            return step.say("unlock", f"{who} ends its turn, and gives up the lock.")
        case "update", _ if step.value == question:
            return step.say("claim", f"{who} finds the thread free, and marks it busy.")
        case "update", _:
            text = f"{who} finds the thread busy with the other question."
            return step.say("busy", text, read="busy", refused="busy", wrote=[])
        case "send", _:
            return step.say("refuse", f"{who} refuses the question, so it must be sent again.")
        case "put", "busy":
            return step.say("release", f"{who} marks the thread free.", erased=[])
        case "get", _:
            found = _contents(step.after["thread"])
            return step.say("load", f"{who} gets {asked} and loads the thread, {found}.")
        case "think", _:
            return step.say("think", f"{who} asks the model, and shows the user its answer.")
    return _write(step, "save", f"{who} saves its copy, with its question and answer added.")


def _summariser(step: ProgramStep) -> Move:
    thread = step.before["thread"]
    if step.operation == "think":
        covered = exchanges(messages_in(step.variables["copy"]))
        return step.say("think", f"The summariser asks the model for a summary of {covered}.")
    if step.operation != "put":
        idle = "" if thread else " It has nothing to do."
        return step.say("load", f"The summariser loads the thread, {_contents(thread)}.{idle}")
    if not step.accepted:
        text = "The store refuses the summary: the thread has changed since the summariser read it."
        return step.say("refused", text)
    return _write(step, "replace", "The summariser replaces the whole thread with its summary.")


def _write(step: ProgramStep, action: str, text: str) -> Move:
    before, after = step.before["thread"], step.after["thread"]
    if gone := [message for message in messages_in(before) if message not in messages_in(after)]:
        return step.say(action, f"{text} It never saw {exchanges(gone)}, so they vanish.")
    if is_summarised(before) and not is_summarised(after):
        text += " That undoes the summary, but every message is kept."
    return step.say(action, text, erased=[])


def _contents(thread: Any) -> str:
    return f"which has {exchanges(messages_in(thread))}" if thread else "which is empty"
