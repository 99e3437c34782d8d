"""The address that opens a program in the playground, which shows it and does not run it."""

from urllib.parse import urlencode


def playground_link(text: str, name: str = "program") -> str:
    """Relative to the site's root. A download is called `name`, with ".py" added."""
    return f"workbench.html#{urlencode({'name': name, 'program': text})}"
