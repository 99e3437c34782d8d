"""The account of one run of plain asyncio. Only a run that someone looks at gets one.

The run is executed once more, from code that reports what it touches (`probes` and `reporting`).
The `recorder` keeps those events, and a `memory` of each value over time. `sharing` finds the
values that matter, and `story` puts the steps into words. No verdict depends on any of this.
"""
