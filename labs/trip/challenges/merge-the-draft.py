from statelab import World

IDEAS = {"writer": {"title": "Lisbon by sea", "note": "Sails at 6"}}
TYPED = {"title": "Our trip"}

OPENING = {"title": "Lisbon", "note": "", "budget": 400}
world = World(plan=OPENING | {"owned": []})


async def ask_model(role, plan):
    """Gives back the whole plan, with some fields changed."""
    await world.think("ask the model")
    return plan | IDEAS[role]


# region starter
async def agent(role):
    plan = await world.get("plan")
    draft = await ask_model(role, plan)
    await world.put("plan", draft)
# endregion

# region wrong
async def agent(role):
    plan, revision = await world.read("plan")
    draft = await ask_model(role, plan)
    await world.put("plan", draft, if_revision=revision)
# endregion

# region wrong
async def agent(role):
    base = await world.get("plan")
    draft = await ask_model(role, base)
    await world.update("plan", lambda now: now | {f: draft[f] for f in now if now[f] == base[f]})
# endregion

# region wrong
async def agent(role):
    draft = await ask_model(role, await world.get("plan"))
    await world.update("plan", lambda now: draft | {f: now[f] for f in [*now["owned"], "owned"]})
# endregion

# region wrong
async def agent(role):
    base = await world.get("plan")
    draft = await ask_model(role, base)
    changes = {f: value for f, value in draft.items() if value and value != base[f]}
    await world.update("plan", lambda now: now | changes | {f: now[f] for f in now["owned"]})
# endregion

# region wrong
async def agent(role):
    base = await world.get("plan")
    draft = await ask_model(role, base)
    owned = (await world.get("plan"))["owned"]
    changes = {f: draft[f] for f in draft if draft[f] != base[f] and f not in owned}
    await world.update("plan", lambda now: now | changes)
# endregion

# region solution
async def agent(role):
    base = await world.get("plan")
    draft = await ask_model(role, base)

    def merge(plan):
        for field, value in draft.items():
            if value != base[field] and field not in plan["owned"]:
                plan[field] = value
        return plan

    await world.update("plan", merge)
# endregion


async def person():
    mine = TYPED | {"owned": list(TYPED)}
    await world.update("plan", lambda plan: plan | mine)


world.start("person", person)
for role in IDEAS:
    world.start(role, agent, role)


@world.always
def never_overwrites_the_person(state):
    for field in state["plan"]["owned"]:
        kept = state["plan"].get(field) == TYPED.get(field)
        assert kept, f"The person's {field} was overwritten."


@world.at_end
def keeps_all_the_work(state):
    wanted = dict(OPENING)
    for change in [*IDEAS.values(), TYPED, {"owned": list(TYPED)}]:
        wanted |= change
    for field, value in wanted.items():
        kept = state["plan"].get(field) == value
        assert kept, f"The plan's {field} should be {value!r}."
