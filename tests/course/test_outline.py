import re
import shutil
from html.parser import HTMLParser

import pytest

from statelab import StatelabError
from statelab.authoring.catalog import BUILT_IN, LABS_FOLDER
from statelab.course.accent import DARK_PAGE, LIGHT_PAGE, contrast, read_accent
from statelab.course.content import content_of
from statelab.course.outline import open_course
from statelab.site.build import build_site
from tests.authoring.folders import write_folder, write_lab
from tests.course.built_in import DOCS


def opened(folder, text, *added, encoding="utf-8"):
    (folder / "course.toml").write_bytes(text.encode(encoding))
    return open_course(folder / "course.toml", added)


def parts(catalog, outline):
    return {part.title: list(part.labs) for part in outline.parts_of(catalog)}


def test_an_empty_file_is_the_built_in_course_and_added_labs_come_last(tmp_path):
    found = parts(*opened(tmp_path, "", write_lab(tmp_path / "mine")))
    assert next(iter(found.items())) == ("Start here", ["researchers", "counter", "trip"])
    assert [name for labs in found.values() for name in labs] == [*BUILT_IN, "tiny"]
    assert list(found)[-1] == "More labs"


def test_labs_are_ids_or_folders_as_people_type_them(tmp_path):
    write_lab(tmp_path / "my labs" / "one")
    write_folder(tmp_path / "counter", lab_toml='title = "Zähler"')
    text = (
        "labs = ['Trip', '.\\my labs\\one', 'counter/']\r\nmarked = ['Counter/End at two', 'trip']"
    )
    catalog, outline = opened(tmp_path, text, encoding="utf-16")
    contents = {name: content_of(catalog, name) for name in catalog}
    assert parts(catalog, outline) == {"Labs": ["trip", "tiny", "counter"]}
    assert contents["counter"].title == "Zähler"
    trip = [f"trip/{challenge.id}" for challenge in contents["trip"].challenges]
    assert outline.marked_in(contents) == [*trip, "counter/end-at-two"]


def test_parts_choose_the_labs_and_a_lab_option_still_adds_one(tmp_path):
    text = 'parts = [{ title = "B", labs = ["trip"] }, { title = "A", labs = ["counter"] }]'
    unused = write_folder(tmp_path / "researchers", lesson_md="Hello")
    found = parts(*opened(tmp_path, text, write_lab(tmp_path / "mine"), unused))
    assert list(found.items()) == [("B", ["trip"]), ("A", ["counter"]), ("More labs", ["tiny"])]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("title = “Mine”", "not valid TOML.*straight quotes"),
        ('labs = ["trip" "counter"]', "not valid TOML.*A list has commas"),
        ('title = "A"\ntitle = "B"', "not valid TOML.*given twice"),
        (r'logo = "C:\Users\logo.png"', "not valid TOML.*write / for each backslash"),
        ('logo = "https://example.org/logo.png"', "logo: This is a web address"),
        ('[[parts]]\ntitle = "A"\nlabs = ["trip"]\nmarked = ["trip"]', "Move it above"),
        ('marked = ["Make it end at 2"]', 'Write "counter/end-at-two"'),
        ('marked = ["counter/Make it end at 2"]', 'Write "counter/end-at-two"'),
        ('titel = "Mine"', "no key 'titel'. Did you mean title"),
        ('language = "German"', "language: 'German' is not a language tag"),
        ('accent = "red;}"', "accent: 'red;}' is not a colour"),
        ('accent = "#fc0"', r'accent: #ffcc00 has a contrast of 1\.3 .* such as "#\w{6}"'),
        ('logo = "gone.svg"', r"logo: There is no file .*gone\.svg"),
        ('logo = "course.toml"', "logo: course.toml is not a picture"),
        ("labs = []", "labs is too short"),
        ('labs = "trip"', "labs cannot be 'trip'. Use a list"),
        ('labs = ["conter"]', "no lab 'conter'. Did you mean counter"),
        ('labs = ["./gone"]', "no folder .*gone"),
        ('labs = ["trip", "Trip"]', "trip is listed twice"),
        ('labs = ["trip"]\nparts = [{ title = "A", labs = ["trip"] }]', "Keep one"),
        ('[[parts]]\ntitle = "A"', "parts, item 1, labs is missing"),
        ('labs = ["trip"]\nmarked = ["counter"]', "marked: This course has no lab 'counter'"),
        ('marked = ["end-at-two"]', 'Write "counter/end-at-two"'),
        ('marked = ["counter/end-at-2"]', "no challenge 'end-at-2'. Did you mean end-at-two"),
    ],
)
def test_a_mistake_names_the_file_and_the_fix(tmp_path, text, message):
    with pytest.raises(StatelabError, match=message) as refusal:
        opened(tmp_path, text)
    assert str(refusal.value).startswith(f"{tmp_path / 'course.toml'}: ")


def test_an_accent_is_readable_in_both_themes_and_so_is_the_one_suggested():
    assert round(contrast("#767676", "#ffffff"), 2) == 4.54  # The lightest grey that WCAG allows.
    with pytest.raises(ValueError, match="such as") as refusal:
        read_accent("#ffcc00")
    for colour in ("#000", "005A9C", str(refusal.value).split('"')[1]):
        light, dark = read_accent(colour)
        assert min(contrast(light, LIGHT_PAGE), contrast(dark, DARK_PAGE)) >= 4.5
    tokens = (LABS_FOLDER.parent / "web/src/styles/tokens.css").read_text("utf-8")
    assert f"--page: light-dark({LIGHT_PAGE}," in tokens
    assert re.search(rf"--wash: light-dark\(#\w+, {DARK_PAGE}\)", tokens)


def test_the_manuals_example_opens(tmp_path):
    write_lab(tmp_path / "lease", ('"tiny"', '"lease"'))
    shutil.copy(LABS_FOLDER.parent / "web/templates/icon.svg", tmp_path / "logo.svg")
    example = re.search(r"```toml\n(.*?)```", (DOCS / "course.md").read_text("utf-8"), re.S)[1]
    assert list(opened(tmp_path, example)[0]) == ["counter", "trip", "lease"]


def test_a_site_has_the_courses_look_and_no_way_to_a_lab_that_it_left_out(tmp_path):
    lesson = "See [the trip](trip.html#ui.tab=learn), or <a href='trip.html'>this</a>."
    write_folder(tmp_path / "counter", lesson_md=lesson)
    write_folder(
        tmp_path / "researchers", lab_toml='experiments = [{id="shared-key", remove=true}]'
    )
    (tmp_path / "Logo.PNG").write_bytes(b"\x89PNG")
    text = """title = "<b>Zustände</b>"\nlanguage = "de_CH"\nlogo = "Logo.PNG"\naccent = "#005a9c"
        labs = ["./counter", "./researchers"]"""
    files = build_site(*opened(tmp_path, text))
    pages = {path: content.decode() for path, content in files.items() if path.endswith(".html")}
    assert "trip.html" not in pages
    assert [path for path, page in pages.items() if re.search(r'href="[./]*trip\.', page)] == []
    assert "See <a>the trip</a>, or <a>this</a>." in pages["counter.html"]
    for page in pages.values():
        assert "&lt;b&gt;Zustände&lt;/b&gt;</title>" in page
    home = pages["index.html"]
    assert files[re.search(r'<img src="(.*?)"', home)[1]] == b"\x89PNG"
    assert b"#005a9c" in files[re.search(r"assets/course\.\w+\.css", home)[0]]
    assert re.findall(r'data-card="(.*?)"', home) == ["counter", "researchers"]
    assert "experiment=shared-key" not in pages["symptoms/index.html"]


class Languages(HTMLParser):
    """The language that a screen reader would use for each text of a page."""

    def __init__(self, page):
        super().__init__()
        self.open, self.of = [], {}
        self.feed(page.decode())

    def handle_starttag(self, tag, attributes):
        if tag not in ("meta", "link", "input", "br", "img"):
            self.open.append(dict(attributes).get("lang") or self.open[-1])

    def handle_endtag(self, tag):
        self.open.pop()

    def handle_data(self, text):
        self.of.setdefault(text.strip(), set()).update(self.open[-1:])


def test_only_the_authors_words_are_in_the_courses_language_and_backticks_are_code(tmp_path):
    goal = "Usa `if a < b` y *nada* más."
    toml = f'task = "Suma."\nchallenges = [{{id="end-at-two", goal="{goal}"}}]'
    write_folder(tmp_path / "counter", lab_toml=toml, lesson_md="Dos agentes.")
    files = build_site(*opened(tmp_path, 'language = "es"\nlabs = ["./counter", "subagents"]'))
    assert "Usa <code>if a &lt; b</code> y *nada* más." in files["counter.html"].decode()
    reworded = Languages(files["counter.html"]).of
    spanish = {text for text, languages in reworded.items() if text and "es" in languages}
    assert spanish == {"Suma.", "Usa", "if a < b", "y *nada* más.", "Dos agentes."}
    for page in ("subagents.html", "index.html", "glossary.html", "compare.html"):
        assert set().union(*Languages(files[page]).of.values()) == {"en"}
