"""launch/index.html: the page that a course system opens. Only a SCORM package has it."""

from base64 import urlsafe_b64encode
from hashlib import sha256
from typing import TypedDict

from statelab.core.errors import StatelabError
from statelab.site.site import Site

LAUNCH = "launch/index.html"
_CODE_LENGTH = 6
#: web/src/scorm/suspend-data.ts keeps the code of each solved challenge, and then a list.
MOST_CHALLENGES = (4096 - len("[0]")) // _CODE_LENGTH


class PackagedChallenge(TypedDict):
    lab: str
    challenge: str
    edition: str
    title: str
    isMarked: bool
    #: A short code for the challenge. It is the same in every package, whatever the order and the
    #: wording.
    code: str


class Launch(TypedDict):
    challenges: list[PackagedChallenge]
    #: The pages at which a learner may resume.
    pages: list[str]


def add_to(site: Site) -> None:
    if not site.is_package:
        return
    challenges = [
        PackagedChallenge(
            lab=lab,
            challenge=challenge.id,
            edition=challenge.edition,
            title=challenge.title,
            isMarked=f"{lab}/{challenge.id}" in site.marked,
            code=_code(f"{lab}/{challenge.id}/{challenge.first_edition}"),
        )
        for lab, content in site.contents.items()
        for challenge in content.challenges
    ]
    if len(challenges) > MOST_CHALLENGES:
        raise StatelabError(
            f"This course has {len(challenges)} challenges, and a course system can remember "
            f"{MOST_CHALLENGES} in one package. Split the course."
        )
    launch = Launch(challenges=challenges, pages=site.pages)
    site.add_page(LAUNCH, template="launch.html", script="launch", description="", launch=launch)


def _code(name: str) -> str:
    return urlsafe_b64encode(sha256(name.encode()).digest()).decode()[:_CODE_LENGTH]
