import asyncio

class Rooms:
    def __init__(self):
        self.members = {"lobby": {"ana"}}

    async def leave(self, room, user):
        self.members[room].discard(user)
        if not self.members[room]:
            await asyncio.sleep(0.1)  # Archive the room.
            del self.members[room]

    async def join(self, room, user):
        await asyncio.sleep(0.3)  # Check the invitation.
        self.members.setdefault(room, set()).add(user)

async def main():
    rooms = Rooms()
    await asyncio.gather(rooms.leave("lobby", "ana"), rooms.join("lobby", "ben"))
    assert "lobby" in rooms.members, "Ben joined a room that was deleted."

asyncio.run(main())
