import html
import re
from urllib.parse import parse_qsl, urlsplit

import pytest

from statelab.authoring.catalog import LABS_FOLDER
from statelab.authoring.folders import open_catalog
from statelab.core.errors import StatelabError
from statelab.site.lessons.markdown import render_lesson
from tests.course.built_in import CONTENT, LABS, run

PAGES = {name: render_lesson(LABS_FOLDER / name / "lesson.md") for name in LABS}
PAGES["glossary"] = "".join(map(render_lesson, open_catalog().glossaries()))
CODE = "import os\n\ndef f():\n    # region body\n    if a < b:\n        pass\n    # endregion\n"


@pytest.fixture
def render(tmp_path):
    def render(text, encoding="utf-8"):
        (tmp_path / "my code.py").write_text(CODE)
        (tmp_path / "lesson.md").write_bytes(text.encode(encoding))
        return render_lesson(tmp_path / "lesson.md")

    return render


def text_of(markup):
    return html.unescape(re.sub(r"<[^>]+>", "", markup))


def test_headings_start_at_h2_and_have_distinct_ids(render):
    page = render("# Café `x`\n## Why?\n## Why\n## Why\n## …")
    found = re.findall(r'<(h\d) id="(.*?)"', page)
    assert found[:2] == [("h2", "café-x"), ("h3", "why")]
    assert [name for _, name in found[2:]] == ["why-3", "why-4", "section"]


def test_tables_align_without_inline_styles(render):
    page = render("| a |\n| --: |\n| 1 |")
    assert '<td class="align-right">' in page
    assert "style=" not in page


def test_details_hold_markdown(render):
    assert "<em>b</em>" in render("<details>\n<summary>a</summary>\n\n*b*\n\n</details>")


def test_code_is_marked_up_and_stays_text(render):
    page = render("```python\nif x: '</pre>'\n```\n```nonesuch\n<b>\n```")
    assert page.count('<pre tabindex="0">') == page.count("</pre>") == 2
    assert '<span class="k">if</span>' in page
    assert "&lt;b&gt;" in page


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_fence_includes_a_region(render, encoding):
    page = render('```python file="my code.py" region=body\r\n```\r\n', encoding)
    assert text_of(page).strip() == "if a < b:\n    pass"


def test_a_fence_includes_a_whole_file_without_its_markers(render):
    shown = text_of(render('```python file="my code.py"\n```'))
    assert shown.startswith("import os")
    assert "region" not in shown


def test_a_reworded_lesson_keeps_the_listings_that_it_inherits(tmp_path):
    (tmp_path / "lesson.md").write_bytes((LABS_FOLDER / "counter" / "lesson.md").read_bytes())
    assert render_lesson(tmp_path / "lesson.md", LABS_FOLDER / "counter") == PAGES["counter"]


@pytest.mark.parametrize(
    ("info", "message"),
    [
        ("file=gone.py", "Cannot read .*gone.py"),
        ("file='my code.py' region=bdy", "no region 'bdy'. Did you mean body"),
        ("region=body", "needs its file"),
        ("file='my code.py", "unclosed quote"),
        ("file=../other.py", "outside the lesson's folder"),
    ],
)
def test_a_bad_fence_is_refused_with_its_line(render, info, message):
    with pytest.raises(StatelabError, match=rf"lesson\.md, line 3: .*{message}"):
        render(f"Text\n\n```python {info}\n```")


@pytest.mark.parametrize("name", PAGES)
def test_every_link_reaches_a_run_or_a_term(name):
    links = [urlsplit(html.unescape(href)) for href in re.findall(r'href="(.*?)"', PAGES[name])]
    inside = [link for link in links if link.scheme != "https"]
    assert inside
    for link in inside:
        page = link.path.removesuffix(".html") or name
        if page == "glossary":
            assert f'id="{link.fragment}"' in PAGES["glossary"], link
        else:
            params = dict(parse_qsl(link.fragment, strict_parsing=bool(link.fragment)))
            step = int(params.pop("step", 0))
            params.pop("ui.tab", None)
            if challenge := params.pop("ui.challenge", None):
                assert challenge in [one.id for one in CONTENT[page].challenges]
            named = params.pop("ui.experiment", None)
            linked = run(page, **params)
            assert step <= len(linked.schedule)
            if named:
                [experiment] = [e for e in CONTENT[page].experiments if e.id == named]
                assert experiment.run(LABS[page]).lab.params == linked.lab.params
