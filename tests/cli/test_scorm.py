from zipfile import ZipFile

import pytest

from tests.authoring.folders import write_lab


@pytest.mark.parametrize(
    ("name", "cause"), [("course.toml", "does not end in .zip"), ("class.zip", "not a package")]
)
def test_a_package_replaces_no_other_file(command, tmp_path, name, cause):
    (tmp_path / name).write_text("mine")
    done = command("scorm", str(tmp_path / name))
    assert (done.returncode, (tmp_path / name).read_text()) == (2, "mine")
    assert cause in done.stderr.decode()


def test_a_package_has_the_courses_labs_and_the_playground_only(command, tmp_path, monkeypatch):
    monkeypatch.setattr("statelab.site.site.check_added_labs", lambda _: None)  # They are slow.
    write_lab(tmp_path / "tiny", lesson_md="Try the [counter](counter.html).")
    (tmp_path / "course.toml").write_text('labs = ["./tiny"]')
    done = command("scorm", str(tmp_path / "new/a.zip"), "--course", str(tmp_path / "course.toml"))
    assert b"1 lab, 0 marked challenges" in done.stdout
    with ZipFile(tmp_path / "new/a.zip") as package:
        assert {"tiny.html", "workbench.html"} <= set(package.namelist())
        assert [name for name in package.namelist() if "counter" in name or "embed" in name] == []
        assert b"counter.html" not in package.read("tiny.html")
