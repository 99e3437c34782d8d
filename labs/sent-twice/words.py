"""Each step in the story's own terms."""

from statelab import Move, ProgramStep


def in_words(step: ProgramStep) -> Move:
    email, inbox, saved = step.variables.get("email"), step.after["inbox"], step.after["checkpoint"]
    match step.operation, step.key:
        case "crash", _:
            return step.say("crash", f"The agent crashes, and loses its memory. {_gap(step)}")
        case "get", "drafts":
            found = "finds it" if email in step.after["drafts"] else "finds none"
            return step.say(
                "look", f"The agent looks for a saved draft of the {email}, and {found}."
            )
        case "put", "drafts":
            return step.say("keep", "The agent saves its draft, before it sends anything.")
        case "update", "inbox":
            return _send_text(step)
        case "get", _:
            told = f"the {' and the '.join(saved)} went out" if saved else "nothing was sent"
            return step.say("resume", f"The agent resumes. Its checkpoint says that {told}.")
        case "send", _:
            return _send(step)
        case "put", _ if email not in inbox:
            return step.say("save", f"The agent records the {email} as sent. It is not sent yet.")
        case "put", _:
            return step.say(
                "save", f"The agent records in its checkpoint that the {email} was sent."
            )
        case "update", "asked" if email in step.before["asked"]:
            text = "The agent reaches the interrupt again. It now has the answer, and goes on."
            return step.say("go_on", text, wrote=[])
        case "update", "asked":
            text = "The agent stops to ask a person. Its place in the code is not saved."
            return step.say("interrupt", text, wrote=[])
        case "think", "report success":
            return step.say("finish", "The agent has nothing left to do, and reports success.")
    again = ", which the customer already has" if email in inbox else ""
    return step.say("draft", f"The agent drafts the {email}{again}.", wrote=[])


def _send(step: ProgramStep) -> Move:
    email, key = step.value, step.variables.get("key")
    if not step.accepted:
        text = f"The agent sends the {email} again. The mail service knows the key, and drops it."
        return step.say("resend", text)
    if email in step.before["inbox"]:
        how = " with a new key" if key else ""
        return step.say("resend", f"The agent sends the {email} again{how}. Another copy arrives.")
    how = f" with the key {key}" if key else ""
    return step.say("send", f"The agent sends the {email}{how}, and it arrives.")


def _send_text(step: ProgramStep) -> Move:
    email, text = step.variables["key"], step.variables["text"]
    if email not in step.before["inbox"]:
        return step.say("send", f"The agent sends the {email} with a key, and it arrives.")
    if step.before["inbox"][email] == text:
        said = "The agent sends the same text with the same key. The mail service drops it."
        return step.say("resend", said, wrote=[], refused="inbox")
    said = "The agent sends a new text with the same key. The mail service answers with error 409."
    return step.say("refused", said, wrote=[], refused="inbox")


def _gap(step: ProgramStep) -> str:
    inbox, saved = list(step.after["inbox"]), step.after["checkpoint"]
    if inbox and inbox[-1] not in saved:
        return f"The {inbox[-1]} is in the inbox, but not in the checkpoint."
    if saved and saved[-1] not in inbox:
        return f"The {saved[-1]} is in the checkpoint, but not in the inbox."
    return "No email was half done."
