"""Each step, in the words of the story."""

from typing import Any

from statelab import Move, ProgramStep

OWNERS = {"a lamp": "Ana", "a bicycle": "Ben"}
#: What a screen shows until its answer comes.
WAITING = "…"

_KEEPS = {
    "on_the_agent": "It writes “{}” on the agent",
    "shallow_copy": "It copies the agent, writes “{}” in the dict that all copies share",
    "one_lock": "It takes the lock, writes “{}” on the agent",
    "per_request": "It keeps “{}” in a variable of its own",
    "context_variable": "It sets the context variable to “{}”",
}


def in_words(step: ProgramStep, design: str) -> Move:
    before: Any = step.before
    after: Any = step.after
    if step.actor == "server":
        if after["screens"]:
            return step.say("done", "Both users have their answers.", read=())
        return step.say("listen", "The server makes one agent, and waits for requests.")
    if step.actor == "worker":
        return step.say("run_tool", "The worker takes a job, and runs the tool in its own task.")
    user = step.actor.title()
    old, new = before["screens"].get(user), after["screens"].get(user)
    keeps = f"{_KEEPS[design].format(user)}, and asks the model."
    if new != old and new in OWNERS:
        whose = "" if OWNERS[new] == user else f" That is {OWNERS[new]}'s order."
        finds = f"The tool has looked up {OWNERS[new]}, so {user} sees {new}."
        return step.say("answer", finds + whose)
    if new != old and design == "one_lock" and after["agent.state"].get("user") != user:
        return step.say("arrive", f"{step.who} arrives, and waits for the lock.")
    if new != old:
        return step.say("arrive", f"{step.who} arrives. {keeps}")
    if after["agent.state"] != before["agent.state"]:
        return step.say("lock", f"{step.who} has its turn. {keeps}")
    if new == WAITING:
        return step.say("hand_over", f"The model picks the tool, and {step.who} queues it.")
    return step.say(step.move.action, f"{user} has not asked yet.")
