"""Run a notebook's cells, without the seconds that a kernel takes to start."""

import ast
import json
import linecache
from pathlib import Path

EXAMPLE = Path(__file__).parents[1] / "examples" / "lost-update.ipynb"


def results_of(notebook):
    """The value of the expression that ends each cell."""
    scope, results = {}, []
    for cell in json.loads(notebook.read_text(encoding="utf-8"))["cells"]:
        if cell["cell_type"] == "code":
            name, text = f"<{cell['id']}>", "".join(cell["source"])
            linecache.cache[name] = len(text), None, cell["source"], name  # As IPython does.
            tree = ast.parse(text)
            last = ast.Expression(tree.body.pop().value)
            exec(compile(tree, name, "exec"), scope)
            results.append(eval(compile(last, name, "eval"), scope))
    return results
