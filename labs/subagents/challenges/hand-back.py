from statelab import World

EDITS = {"a": {"app": "+A"}, "b": {"docs": "+B"}}

world = World(files={"app": "old", "docs": "old"}, conflicts=[])


async def work(name, files):
    await world.think("edit")
    for file, edit in EDITS[name].items():
        files[file] = files.get(file, "") + edit


# region starter
async def subagent(name):
    copy = await world.get("files")
    await work(name, copy)
    await world.update("files", lambda files: files | copy)
# endregion

# region wrong
async def subagent(name):
    base = await world.get("files")
    copy = dict(base)
    await work(name, copy)
    changes = {f: text for f, text in copy.items() if text != base.get(f)}
    await world.update("files", lambda files: files | changes)
# endregion

# region wrong
async def subagent(name):
    base = await world.get("files")
    copy = dict(base)
    await work(name, copy)
    now = await world.get("files")
    changed = [file for file in copy if copy[file] != base.get(file)]
    safe = {f: copy[f] for f in changed if now.get(f) == base.get(f)}
    await world.update("files", lambda files: files | safe)
    for file in changed:
        if file not in safe:
            await world.send("conflicts", copy[file])
# endregion

# region wrong
async def subagent(name):
    base, revision = await world.read("files")
    copy = dict(base)
    await work(name, copy)
    if not await world.put("files", copy, if_revision=revision):
        for file, text in copy.items():
            if text != base.get(file):
                await world.send("conflicts", text)
# endregion

# region solution
async def subagent(name):
    base = await world.get("files")
    copy = dict(base)
    await work(name, copy)
    changed = [file for file in copy if copy[file] != base.get(file)]

    def merge(files):
        safe = [f for f in changed if files.get(f) == base.get(f)]
        return files | {file: copy[file] for file in safe}

    merged = await world.update("files", merge)
    for file in changed:
        if merged[file] != copy[file]:
            await world.send("conflicts", copy[file])
# endregion

for name in EDITS:
    world.start(name, subagent, name)


@world.at_end
def merges_or_reports(state):
    reported = "".join(state["conflicts"])
    for edits in EDITS.values():
        for file, edit in edits.items():
            text = state["files"].get(file, "")
            found = (text + reported).count(edit)
            assert found > 0, f"The edit {edit} of {file} was lost."
            assert found == 1, f"The edit {edit} is there twice."
            assert "+" in text, f"An edit of {file} could have merged."
