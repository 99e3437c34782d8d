"""Token refresh: two calls both renew one token."""

import asyncio

used = []
session = {"refresh": "r1", "expired": True}


async def renew(refresh):
    await asyncio.sleep(0.2)  # Ask the auth server.
    # The server accepts each refresh token once.
    if refresh in used:
        raise PermissionError("invalid_grant")
    used.append(refresh)
    return "r2"


async def call_tool():
    await asyncio.sleep(1)  # The model picks a tool.
    if session["expired"]:
        new = await renew(session["refresh"])
        session["refresh"] = new
        session["expired"] = False


async def main():
    await asyncio.gather(call_tool(), call_tool())
    assert len(used) == 1, "It was renewed twice."


asyncio.run(main())
