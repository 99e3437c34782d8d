"""A replay that was not computed here, drawn from nothing but what its file says."""

from collections.abc import Mapping

from statelab.draw import panels
from statelab.draw.diagram import Tone
from statelab.draw.markup import Child
from statelab.draw.timeline_view import TimelineView
from statelab.replays.timeline import recorded_timeline
from statelab.replays.verification import Checked


class RecordedView(TimelineView):
    def __init__(self, checked: Checked, tones: Mapping[str, Tone]) -> None:
        super().__init__(recorded_timeline(checked))
        self.checked = checked
        self._tones |= tones

    def details(self) -> Child:
        # The page's form cannot be relied on to show these: its lab may refuse them.
        params = panels.snapshot([self.checked.replay.params], "Parameters in the file")
        return super().details(), params

    def opening(self) -> str:
        return "This is the opening state, as the file records it."

    def summary(self) -> str:
        return "As recorded, not computed."


def warning(checked: Checked) -> str:
    """What to tell whoever is looking at a replay that did not verify."""
    if checked.status == "altered":
        return f"This file has been altered, and is shown as recorded. {checked.reason}"
    return f"This file is shown as recorded, unverified. {checked.reason}"
