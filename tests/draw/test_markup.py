from xml.etree.ElementTree import fromstring, tostring

from statelab.draw.markup import html, tag, xml
from statelab.draw.timing import Span, freeze, over_time, stretches


def test_text_and_attributes_are_escaped():
    drawn = html(tag("p.a.b", "<img>", [tag("i", 1), "&"], None, title='"><x', hidden=True))
    assert drawn == '<p class="a b" title="&quot;&gt;<x" hidden="">&lt;img&gt;<i>1</i>&amp;</p>'


def test_html_is_what_elementtree_would_write():
    text = "<a href='x'>\"&amp;\"\n</a>"
    drawn = tag("p", text, tag("input", value=text), text, tag("svg", tag("path", d="M0 0"), text))
    assert html(drawn) == tostring(drawn, encoding="unicode", method="html")


def test_characters_that_xml_forbids_are_replaced():
    assert fromstring(xml(tag("text", "a\x00\x1b\ud800b"))).text == "a\ufffd\ufffd\ufffdb"


def test_stretches_cover_every_step_and_the_last_lasts():
    assert list(stretches("aabaa")) == [(Span(0, 2), "a"), (Span(2, 3), "b"), (Span(3), "a")]


def test_a_frozen_timeline_holds_the_value_of_its_step():
    values = "aabcc"
    for step, value in enumerate(values):
        drawn = tag("g", over_time(values, lambda text: tag("text", text)))
        assert xml(freeze(drawn, step)) == f"<g><text>{value}</text></g>\n"
