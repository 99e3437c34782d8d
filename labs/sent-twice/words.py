"""Each step in the story's own terms."""

from statelab import Move, ProgramStep
from statelab.core.words import listing


def in_words(step: ProgramStep, *, has_keys: bool) -> Move:
    email, inbox, saved = step.variables.get("email"), step.after["inbox"], step.after["checkpoint"]
    match step.operation, step.key:
        case "crash", _:
            return step.say("crash", f"The agent crashes, and loses its memory. {_gap(step)}")
        case "get", _:
            told = f"the {listing(saved)} went out" if saved else "nothing was sent"
            return step.say("resume", f"The agent resumes. Its checkpoint says that {told}.")
        case "send", _:
            return _send(step, has_keys)
        case "put", _ if email not in inbox:
            return step.say("save", f"The agent records the {email} as sent, before it is.")
        case "put", _:
            return step.say(
                "save", f"The agent records in its checkpoint that the {email} was sent."
            )
        case "update", "asked" if email in step.before["asked"]:
            text = "The agent reaches the interrupt again. It now has the answer, and goes on."
            return step.say("go_on", text, wrote=[])
        case "update", "asked":
            text = "The agent stops to ask a person. The question is saved, but not this line."
            return step.say("interrupt", text, wrote=[])
        case "think", "report success":
            return step.say("finish", "The agent has nothing left to do, and reports success.")
    again = ", which the customer already has" if email in inbox else ""
    return step.say("draft", f"The agent drafts the {email}{again}.", wrote=[])


def _send(step: ProgramStep, has_keys: bool) -> Move:
    email, wrote = step.value, ["known_keys"] * has_keys + ["inbox"]
    if not step.accepted:
        text = f"The agent sends the {email} again. The mail service knows its key, and drops it."
        return step.say("resend", text, refused="known_keys")
    if email in step.before["inbox"]:
        how = " with a new key" if has_keys else ""
        text = f"The agent sends the {email} again{how}, and another copy arrives."
        return step.say("resend", text, wrote=wrote)
    noted = " The mail service keeps its key." if has_keys else ""
    return step.say("send", f"The agent sends the {email}, and it arrives.{noted}", wrote=wrote)


def _gap(step: ProgramStep) -> str:
    inbox, saved = step.after["inbox"], step.after["checkpoint"]
    if inbox and inbox[-1] not in saved:
        return f"The {inbox[-1]} is in the inbox, but not in the checkpoint."
    if saved and saved[-1] not in inbox:
        return f"The {saved[-1]} is in the checkpoint, but not in the inbox."
    return "No email was half done."
