"""challenges.json: every lab's challenges, for a page that is given answers to another lab's."""

import json

from statelab.site.site import Site
from statelab.site.tools.challenges import prepare


def add_to(site: Site) -> None:
    challenges = {name: prepare(site, name) for name in site.contents}
    site.files["challenges.json"] = json.dumps(challenges).encode()
