"""The code that the page shows: the agent in each design. A resume starts it from the top."""

from statelab import World

Emails = list[str]

TEXTS = ["Thank you!", "Thanks for your order!", "We have your order.", "Your order is in."]


async def send_first(world: World, todo: Emails) -> None:
    done = await world.get("checkpoint")
    for email in todo[len(done) :]:
        await world.think("draft the email")
        await world.send("inbox", email)
        done.append(email)
        await world.put("checkpoint", done)
    await world.think("report success")


async def save_first(world: World, todo: Emails) -> None:
    done = await world.get("checkpoint")
    for email in todo[len(done) :]:
        await world.think("draft the email")
        done.append(email)
        await world.put("checkpoint", done)
        await world.send("inbox", email)
    await world.think("report success")


async def same_key(world: World, todo: Emails) -> None:
    done = await world.get("checkpoint")
    for email in todo[len(done) :]:
        await world.think("draft the email")
        key = f"42/{email}"  # Order 42.
        await world.send("inbox", email, key=key)
        done.append(email)
        await world.put("checkpoint", done)
    await world.think("report success")


async def new_key(world: World, todo: Emails) -> None:
    done = await world.get("checkpoint")
    for email in todo[len(done) :]:
        # The model drafts the email. Each of its calls has a new id.
        call = await world.update("calls", lambda count: count + 1)
        key = f"call-{call}"
        await world.send("inbox", email, key=key)
        done.append(email)
        await world.put("checkpoint", done)
    await world.think("report success")


async def new_draft(world: World, todo: Emails) -> None:
    done = await world.get("checkpoint")
    for email in todo[len(done) :]:
        text = await ask_the_model(world)
        await send_with_key(world, email, text)
        done.append(email)
        await world.put("checkpoint", done)
    await world.think("report success")


async def saved_draft(world: World, todo: Emails) -> None:
    done = await world.get("checkpoint")
    for email in todo[len(done) :]:
        drafts = await world.get("drafts")
        if email not in drafts:
            drafts[email] = await ask_the_model(world)
            await world.put("drafts", drafts)
        await send_with_key(world, email, drafts[email])
        done.append(email)
        await world.put("checkpoint", done)
    await world.think("report success")


async def ask_the_model(world: World) -> str:
    return str(TEXTS[await world.update("calls", lambda n: n + 1) % len(TEXTS)])


async def send_with_key(world: World, key: str, text: str) -> None:
    first = await world.update("inbox", lambda d: d | {key: d.get(key, text)})
    if first[key] != text:  # The service keeps a key's first text.
        raise ValueError("This key was used for another text.")


async def ask_last(world: World, todo: Emails) -> None:
    done = await world.get("checkpoint")
    for email in todo[len(done) :]:
        await world.think("draft the email")
        await world.send("inbox", email)
        if await interrupt(world, email):
            await ask_last(world, todo)  # The resume.
            return
        done.append(email)
        await world.put("checkpoint", done)
    await world.think("report success")


async def ask_first(world: World, todo: Emails) -> None:
    done = await world.get("checkpoint")
    for email in todo[len(done) :]:
        await world.think("draft the email")
        if await interrupt(world, email):
            await ask_first(world, todo)  # The resume.
            return
        await world.send("inbox", email)
        done.append(email)
        await world.put("checkpoint", done)
    await world.think("report success")


async def interrupt(world: World, email: str) -> bool:
    asked = await world.update("asked", lambda old: [*old, email])
    return bool(asked.count(email) == 1)  # Later calls have the answer.
