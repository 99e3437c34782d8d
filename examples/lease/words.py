"""Each step in the story's own terms."""

from typing import Any

from statelab import Move, ProgramStep


def parts(state: dict[str, Any]) -> list[str]:
    """Whose parts the report has."""
    return [name for name in "AB" if f"part {name}" in state["report"]]


def in_words(step: ProgramStep) -> Move:
    who, me = step.who, step.actor.upper()
    match step.operation, step.key:
        case "put", "lease" if step.value == "expired":
            return step.say("time_out", "A's lease expires. B sees that, but nobody tells A.")
        case "put", "lease":
            return step.say("take_over", f"{who} takes the lease.")
        case "get", "lease" if step.value == me:
            return step.say("check", f"{who} checks, and still holds the lease.")
        case "get", "lease":
            return step.say("give_up", f"{who} checks, has lost the lease, and gives up.")
        case "get", _:
            return step.say("read", f"{who} reads the report.")
        case "think", _ if me == "A":
            return step.say("stall", f"{who} calls the model, and the call stalls.")
        case "think", _:
            return step.say("think", f"{who} calls the model, and gets a quick answer.")
        case "update", "confirmed":
            return step.say("confirm", f"{who} confirms that its part is saved.")
        case "update", _ if "copy" not in step.variables:
            text = f"{who} reads the report, and the store learns its token."
            return step.say("read", text, read="report", wrote=[])
    return _write(step, me)


def _write(step: ProgramStep, me: str) -> Move:
    before, after = parts(step.before), parts(step.after)
    if me not in after:
        text = f"The store refuses {me}'s write, because it has seen a newer token."
        return step.say("refused", text, refused="report", wrote=[])
    if erased := [name for name in before if name not in after]:
        text = f"{step.who} writes from its old copy, and erases {erased[0]}'s part."
        return step.say("write", text, erased="report")
    return step.say("write", f"{step.who} adds its part to the report.", erased=[])
