"""Which lab explains each thing that the inspector can find. A lab says so in its lab.toml."""

from collections.abc import Mapping
from typing import Literal, TypedDict, get_args

from statelab.authoring.catalog import Catalog
from statelab.authoring.files import read_source

Topic = Literal[
    "shared_key",
    "stale_session",
    "replaced_list",
    "double_append",
    "refused_step",
    "lost_edit",
    "failed_test",
    "parallel_tools",
    "stale_copy",
    "forked_thread",
    "unanswered_call",
    "shared_agent",
]

#: Where to send the reader if no lab teaches a topic. The next choice is the lab about a shared
#: key, except for the topics that are not about a lost write.
_NEAREST: dict[Topic, Topic] = {"forked_thread": "stale_session", "failed_test": "lost_edit"}
_NO_LOST_WRITE = ("unanswered_call", "shared_agent")


class LessonLinks(TypedDict):
    """Links to two runs, relative to the site."""

    fault: str
    fix: str


Lessons = Mapping[str, LessonLinks]


def lessons_in(catalog: Catalog) -> dict[str, LessonLinks]:
    """The lesson for each topic. If two labs teach one topic, the later lab is used."""
    import tomllib  # A browser has no lab.toml. Its page supplies the lessons.

    taught: dict[str, LessonLinks] = {}
    for lab in catalog:
        for file in (folder / "lab.toml" for folder in catalog.layers(lab)):
            teaches = tomllib.loads(read_source(file)).get("teaches", {}) if file.is_file() else {}
            for topic, runs in teaches.items():
                page = f"{lab}.html#"
                taught[topic] = {"fault": page + runs["fault"], "fix": page + runs["fix"]}
    return {
        topic: lesson
        for topic in get_args(Topic)
        if (
            lesson := taught.get(topic)
            or taught.get(_NEAREST.get(topic, ""))
            or (None if topic in _NO_LOST_WRITE else taught.get("shared_key"))
        )
    }
