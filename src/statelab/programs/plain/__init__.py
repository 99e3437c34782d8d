"""Programs in plain asyncio: the loop that runs them, and their picture."""
