import asyncio

CALLS = ["table", "taxi", "tickets"]
FULL = []
PRESSES = 1

results = []  # A pair for each call, such as ("table", "booked").
handled = []
stops = []


async def book(call):
    await asyncio.sleep(2)  # The request travels.
    reply = "full" if call in FULL else "booked"
    handled.append((call, reply))
    await asyncio.sleep(2)  # The reply travels.
    return reply


# region starter
async def run_tools(calls):
    for call in calls:
        results.append((call, await book(call)))
# endregion

# region wrong
async def run_tools(calls):
    for n, call in enumerate(calls):
        try:
            results.append((call, await book(call)))
        except asyncio.CancelledError:
            results.extend((other, "cancelled") for other in calls[n:])
            raise
# endregion

# region wrong
async def run_all(calls):
    for call in calls:
        results.append((call, await book(call)))


async def run_tools(calls):
    await asyncio.shield(run_all(calls))
# endregion

# region wrong
async def run_tools(calls):
    for n, call in enumerate(calls):
        booking = asyncio.create_task(book(call))
        try:
            results.append((call, await asyncio.shield(booking)))
        except asyncio.CancelledError:
            results.append((call, await booking))
            results.extend((other, "cancelled") for other in calls[n + 1 :])
            raise
# endregion

# region wrong
async def run_tools(calls):
    stopped = False
    for call in calls:
        booking = asyncio.create_task(book(call))
        while not booking.done():
            try:
                await asyncio.shield(booking)
            except asyncio.CancelledError:
                stopped = True
        results.append((call, booking.result()))
    if stopped:
        raise asyncio.CancelledError
# endregion

# region wrong
async def run_tools(calls):
    stopped = False
    for call in calls:
        if stopped:
            results.append((call, "cancelled"))
            continue
        booking = asyncio.create_task(book(call))
        while not booking.done():
            try:
                await asyncio.shield(booking)
            except asyncio.CancelledError:
                stopped = True
        results.append((call, booking.result()))
# endregion

# region wrong
async def run_tools(calls):
    results.extend((call, "cancelled") for call in calls)
# endregion

# region wrong
async def run_tools(calls):
    for n, call in enumerate(calls):
        booking = asyncio.create_task(book(call))
        try:
            results.append((call, await asyncio.shield(booking)))
        except asyncio.CancelledError:
            try:
                await asyncio.shield(booking)
            except asyncio.CancelledError:
                await booking
            results.append((call, booking.result()))
            results.extend((other, "cancelled") for other in calls[n + 1 :])
            raise
# endregion

# region solution
async def run_tools(calls):
    stopped = False
    for call in calls:
        if stopped:
            results.append((call, "cancelled"))
            continue
        booking = asyncio.create_task(book(call))
        while not booking.done():
            try:
                await asyncio.shield(booking)
            except asyncio.CancelledError:
                stopped = True
        results.append((call, booking.result()))
    if stopped:
        raise asyncio.CancelledError
# endregion


async def user(turn):
    for _ in range(PRESSES):
        await asyncio.sleep(3)
        if turn.cancel():
            stops.append(len(handled))


async def main():
    turn = asyncio.create_task(run_tools(list(CALLS)))
    pressing = asyncio.create_task(user(turn))
    await asyncio.wait([turn])
    pressing.cancel()
    if not turn.cancelled():
        turn.result()
    replies = dict(handled)
    assert len(replies) == len(handled), "Something was booked twice."
    for call in CALLS:
        said = [result for name, result in results if name == call]
        assert said, f"The {call} call has no result."
        assert len(said) == 1, f"The {call} call has {len(said)} results."
        truth = replies.get(call, "cancelled")
        assert said == [truth], f"The {call} call says {said[0]}, and should say {truth}."
    if stops:
        assert len(handled) <= stops[0] + 1, "A further booking was made after Stop."
        assert turn.cancelled(), "The cancel was swallowed, so the agent would go on."
    else:
        assert len(handled) == len(CALLS), "Nobody pressed Stop, so make every booking."
        assert not turn.cancelled(), "Nobody pressed Stop, so the agent must go on."


asyncio.run(main())
