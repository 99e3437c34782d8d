"""embed/<lab>.html, and the script that puts one in a course page."""

from statelab.site.lessons.lesson import lab_lesson
from statelab.site.lessons.questions import replies_to, verdict_predictions
from statelab.site.pages.lab import lab_context
from statelab.site.site import Site


def add_to(site: Site) -> None:
    for name in site.contents:
        context = dict(lab_context(site, name))
        context["lesson"] = lab_lesson(site, name, root="../")
        context["scene"] = context["scene_with_figure"]
        context["config"] = context["config"] | {"wantsFigures": True}
        predictions = context["predictions"] = verdict_predictions(site.catalog.lab(name))
        context["replies"] = [reply for one in predictions.values() for reply in replies_to(one)]
        site.add_page(f"embed/{name}.html", template="embed.html", script="embedded", **context)
    # This name has no hash, because other people's pages link to it.
    site.files["embed.js"] = site.manifest.path("embed.js").read_bytes()
