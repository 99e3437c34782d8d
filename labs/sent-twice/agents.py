"""The code that the page shows: the agent in each design. A resume starts it from the top."""

from statelab import World


async def send_then_save(world: World, emails: list[str]) -> None:
    done = await world.get("checkpoint")
    for email in emails[len(done) :]:
        await world.think("draft the email")
        await world.send("inbox", email)
        await world.put("checkpoint", done := [*done, email])
    await world.think("report success")


async def save_then_send(world: World, emails: list[str]) -> None:
    done = await world.get("checkpoint")
    for email in emails[len(done) :]:
        await world.think("draft the email")
        await world.put("checkpoint", done := [*done, email])
        await world.send("inbox", email)
    await world.think("report success")


async def same_key(world: World, emails: list[str]) -> None:
    done = await world.get("checkpoint")
    for email in emails[len(done) :]:
        await world.think("draft the email")
        await world.send("inbox", email, key=f"42/{email}")  # Order 42.
        await world.put("checkpoint", done := [*done, email])
    await world.think("report success")


async def new_key(world: World, emails: list[str]) -> None:
    done = await world.get("checkpoint")
    for email in emails[len(done) :]:
        # The model drafts the email. Each of its calls has a new id.
        call = await world.update("calls", lambda count: count + 1)
        await world.send("inbox", email, key=f"call-{call}")
        await world.put("checkpoint", done := [*done, email])
    await world.think("report success")


async def send_then_ask(world: World, emails: list[str]) -> None:
    done = await world.get("checkpoint")
    for email in emails[len(done) :]:
        await world.think("draft the email")
        await world.send("inbox", email)
        if await interrupt(world, email):
            return await send_then_ask(world, emails)  # The resume.
        await world.put("checkpoint", done := [*done, email])
    await world.think("report success")


async def ask_then_send(world: World, emails: list[str]) -> None:
    done = await world.get("checkpoint")
    for email in emails[len(done) :]:
        await world.think("draft the email")
        if await interrupt(world, email):
            return await ask_then_send(world, emails)  # The resume.
        await world.send("inbox", email)
        await world.put("checkpoint", done := [*done, email])
    await world.think("report success")


async def interrupt(world: World, email: str) -> bool:
    asked = await world.update("asked", lambda old: [*old, email])
    return bool(asked.count(email) == 1)  # Later calls have the answer.
