from statelab import World

FILES = {"app": "old", "docs": "old"}
EDITS = {"a": {"app": "+A"}, "b": {"docs": "+B"}}

# drafts and seen are records for the checks.
world = World(files=FILES, conflicts=[], drafts=[], seen=[])


async def work(name, files):
    await world.think("edit")
    for file, edit in EDITS[name].items():
        files[file] = files.get(file, "") + edit
    await world.send("drafts", {f: files[f] for f in EDITS[name]})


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

# region wrong
async def subagent(name):
    base = await world.get("files")
    copy = dict(base)
    await work(name, copy)
    added = {f: copy[f].removeprefix(base.get(f, "")) for f in copy}
    await world.update("files", lambda now: now | {f: now.get(f, "") + added[f] for f in added})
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


async def parent(name):
    await subagent(name)
    await world.send("seen", await world.get("files"))


for name in EDITS:
    world.start(name, parent, name)


@world.at_end
def merges_or_reports(state):
    files, reported = state["files"], list(state["conflicts"])
    drafts = [pair for draft in state["drafts"] for pair in draft.items()]
    for file, text in drafts:
        if not files.get(file, "").startswith(text):
            what = f"The text {text!r} of {file}"
            assert text in reported, f"{what} is not merged or in conflicts."
            changed = not text.startswith(files.get(file, ""))
            assert changed, f"{what} could have merged."
            reported.remove(text)
    assert not reported, f"{reported[0]!r} is no conflict."
    for file in FILES | files:
        written = [*FILES.items(), *drafts]
        is_whole = (file, files.get(file)) in written
        assert is_whole, f"The file {file} is missing or damaged."


@world.at_end
def overwrites_no_merge(state):
    for earlier in state["seen"]:
        for file, text in earlier.items():
            kept = state["files"].get(file, "").startswith(text)
            assert kept, f"The merged {text!r} was overwritten."
