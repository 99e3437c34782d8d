"""Each step in the story's own terms."""

from statelab import Move, ProgramStep


def in_words(step: ProgramStep) -> Move:
    who, me, lease = step.who, step.actor.upper(), step.after["lease"]
    match step.operation, step.key:
        case "wait", _ if step.actor == "clock":
            return step.say("start", "The clock starts to time A's lease.", read=[])
        case "update", "lease" if step.actor == "clock":
            return step.say("expire", "A's lease expires. Nobody tells A.")
        case "wait", _:
            return step.say("notice", f"{who} sees that the lease has expired.")
        case "update", "lease":
            return step.say("take_lease", f"{who} takes the lease, with token {lease[me]}.")
        case "get", "lease" if me in lease:
            return step.say("check", f"{who} checks, and still holds the lease.")
        case "get", "lease":
            return step.say("give_up", f"{who} checks, has lost the lease, and gives up.")
        case "get", _:
            return step.say("read", f"{who} reads the report.")
        case "think", _ if me not in lease:
            return step.say("stalled", f"{who}'s model call stalled. It ends after the lease did.")
        case "think", _:
            return step.say("model_call", f"{who} asks the model for its part of the report.")
        case "send", _:
            return step.say("confirm", f"{who} reports that its part is saved.")
        case "update", _ if "report" not in step.variables:
            text = f"{who} reads the report, and the store learns its token."
            return step.say("read", text, read="report", wrote=[])
    return _write(step, me)


def _write(step: ProgramStep, me: str) -> Move:
    before, after = step.before["report"], step.after["report"]
    if me not in after:
        text = f"The store refuses {me}'s write: it has seen the newer token {after['fence']}."
        return step.say("refused", text, refused="report", wrote=[])
    if erased := [name for name in before if name not in after]:
        text = f"{step.who} writes from its old copy, and erases {erased[0]}'s part."
        return step.say("write", text, erased="report")
    return step.say("write", f"{step.who} adds its part to the report.", erased=[])
