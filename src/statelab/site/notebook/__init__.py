"""A result as the output of a notebook's cell.

A viewer may strip scripts, frames, style sheets and inline SVG. So every output is whole as text,
tables and images, and a script puts the live figure in place of an image where it can.
"""

from statelab.core.display import Displayed
from statelab.core.exploration import Exploration
from statelab.replays.comparison import Comparison
from statelab.replays.format import Replay
from statelab.site.notebook import exploration, inspection, runs
from statelab.traces import Inspection


def output_of(result: Displayed) -> str | None:
    match result:
        case Replay():
            body = runs.replay(result)
        case Comparison():
            body = runs.comparison(result)
        case Exploration():
            body = exploration.chart(result)
        case Inspection():
            body = inspection.report(result)
        case _:
            return None
    # The classes keep MathJax 2 and 3 from reading a user's "$5 or $6" as a formula.
    return f'<div class="tex2jax_ignore mathjax_ignore">{body}</div>'
