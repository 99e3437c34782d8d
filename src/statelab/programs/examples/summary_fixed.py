"""Replace only the messages that were summarised."""

from statelab import World

world = World(chat=["hi", "hello"])


async def summariser():
    old = await world.get("chat")
    await world.think("summarise the chat")
    await world.update(
        "chat", lambda c: [" ".join(old), *c[len(old) :]]
    )


async def user():
    await world.update("chat", lambda c: c + ["stop"])


world.start("summariser", summariser)
world.start("user", user)


@world.at_end
def keeps_every_message(state):
    text = " ".join(state["chat"])
    assert "stop" in text, "The last message was lost."
