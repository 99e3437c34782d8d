from typing import Literal

from statelab import AsyncioProgram, ItemList, Params, Verdict, setting


class CacheParams(Params):
    design: Literal["none", "lock"] = setting("none", "Design")


class Cache(AsyncioProgram[CacheParams]):
    id = "cache"
    parameters = CacheParams
    script = "agent.py"
    shared = ("cache", "client.calls")
    actors = {"main": "Server", "ask": "Ana", "ask-2": "Ben", "main-timeout": "Deadline"}
    verdicts = {
        "asks_once": Verdict("Asked twice", "ask the model twice"),
        "unanswered": Verdict("No answer", "give no answer"),
        "ok": Verdict("Asked once", "ask the model once", fault=False),
    }

    def verdict(self, state):
        return "ok" if state["cache"] else "unanswered"

    def measure(self, state):
        return {"calls": len(state["client.calls"])}

    def word(self, step):
        if step.after["client.calls"] != step.before["client.calls"]:
            return step.say("ask", f"{step.who} finds no answer in the cache, and asks the model.")
        return step.move

    def things(self):
        return [ItemList("client.calls", "The bill")]
