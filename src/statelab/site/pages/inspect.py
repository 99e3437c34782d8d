"""inspect.html, with samples that show before Python arrives."""

from typing import TypedDict

from statelab.authoring.teaching import Lessons, lessons_in
from statelab.core.jsontext import MAX_BYTES
from statelab.site.lessons.markdown import render_lesson
from statelab.site.site import Site
from statelab.site.templating import TEMPLATES
from statelab.traces import inspect
from statelab.traces.inspection import FRAMEWORKS
from statelab.traces.samples import FOLDER, SAMPLES, Sample
from statelab.traces.view import Overview, overview
from statelab.traces.view.selection import Selection


class InspectedSample(TypedDict):
    name: str
    text: str
    overview: Overview


def add_to(site: Site) -> None:
    lessons = lessons_in(site.catalog)
    site.add_page(
        "inspect.html",
        script="inspect",
        title="Inspector",
        description="Find lost updates in your own ADK, LangGraph or AG-UI run.",
        megabytes=MAX_BYTES // 1_000_000,
        samples=SAMPLES,
        frameworks=FRAMEWORKS,
        lessons=lessons,
        prebuilt=[_prebuilt(sample, lessons) for sample in SAMPLES],
        saving=render_lesson(TEMPLATES / "inspect-saving.md", FOLDER),
    )


def _prebuilt(sample: Sample, lessons: Lessons) -> InspectedSample:
    text = (FOLDER / sample.file).read_text(encoding="utf-8")
    return {
        "name": sample.file,
        "text": text,
        "overview": overview(Selection(inspect(text, lessons))),
    }
