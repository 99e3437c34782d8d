"""Programs: `async` code that statelab runs under every schedule, and the lab that it makes.

`Program` asks an `Engine`. `plain` has the engine for ordinary asyncio, and `worlds` those for a
`World`. Both run the program's code through `runtime`. `tree` and `search` are re-execution.
"""
