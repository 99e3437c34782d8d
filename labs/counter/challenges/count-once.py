from statelab import World

PAGES = ["to be", "or not to be"]
CRASHES = 0

world = World(tally={"words": 0, "pages": []}, done=[])


async def count_words(page):
    await world.think("count the words")
    return len(page.split())


# region starter
async def add(page):
    tally = await world.get("tally")
    tally["words"] += await count_words(page)
    tally["pages"].append(page)
    await world.put("tally", tally)
# endregion

# region wrong
async def add(page):
    words = await count_words(page)
    tally, revision = await world.read("tally")
    tally["words"] += words
    tally["pages"].append(page)
    await world.put("tally", tally, if_revision=revision)
# endregion

# region wrong
async def add(page):
    while True:
        tally, revision = await world.read("tally")
        if page in tally["pages"]:
            return
        tally["words"] += await count_words(page)
        tally["pages"].append(page)
        if await world.put("tally", tally, if_revision=revision):
            return
# endregion

# region wrong
async def add(page):
    words = await count_words(page)
    while True:
        tally, revision = await world.read("tally")
        tally["words"] += words
        tally["pages"].append(page)
        if await world.put("tally", tally, if_revision=revision):
            return
# endregion

# region wrong
async def add(page):
    words = await count_words(page)
    for _ in range(2):
        tally, revision = await world.read("tally")
        if page in tally["pages"]:
            return
        tally["words"] += words
        tally["pages"].append(page)
        if await world.put("tally", tally, if_revision=revision):
            return
# endregion

# region solution
async def add(page):
    words = await count_words(page)
    while True:
        tally, revision = await world.read("tally")
        if page in tally["pages"]:
            return
        tally["words"] += words
        tally["pages"].append(page)
        if await world.put("tally", tally, if_revision=revision):
            return
# endregion


async def worker(page):
    await add(page)
    await world.send("done", page)


for name, page in zip("abc", PAGES, strict=False):
    world.start(name, worker, page, crashes=CRASHES)


@world.at_end
def counts_each_page_once(state):
    tally, words = state["tally"], len(" ".join(PAGES).split())
    assert set(tally["pages"]) == set(PAGES), "A page was lost."
    assert len(tally["pages"]) == len(PAGES), "A page is there twice."
    assert tally["words"] == words, "The total is wrong."
