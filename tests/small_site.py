"""A build takes longer with every lab, so a test that builds a site names the labs it needs."""

import json


def course_of(folder, *labs):
    """A file for `--course` or `open_course`. Labs that are added to it are in the site too."""
    file = folder / "course.toml"
    file.write_text(f"labs = {json.dumps(labs)}", encoding="utf-8")
    return file
