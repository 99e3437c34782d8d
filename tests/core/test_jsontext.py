import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from statelab.core.errors import StatelabError
from statelab.core.jsontext import MAX_BYTES, MAX_DEPTH, CutOffError, read_json, write_json
from tests.saving import ENCODINGS

VALUE = {"z": [4, 2.5, True, None], "text": 'Doca · “é” 🚋 ``` ~~~ "[{', "a": {}}
JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.text(),
    lambda inner: st.lists(inner) | st.dictionaries(st.text(max_size=4), inner),
    max_leaves=6,
)


def test_writes_indented_keys_in_order_and_non_ascii_kept():
    assert write_json({"z": "é", "a": [1]}) == '{\n  "z": "é",\n  "a": [\n    1\n  ]\n}\n'


def test_half_a_surrogate_pair_stays_escaped():
    assert write_json("\ud83d").encode() == b'"\\ud83d"\n'


@given(JSON)
def test_reads_what_it_writes(value):
    assert json.dumps(read_json(write_json(value).encode())) == json.dumps(value)


@pytest.mark.parametrize("way", ENCODINGS)
def test_every_way_of_saving_gives_the_same_value(way):
    assert write_json(read_json(ENCODINGS[way](write_json(VALUE)))) == write_json(VALUE)


@pytest.mark.parametrize(
    ("data", "encoding"),
    [
        ('[\n"Lisboa · café"]'.encode().replace(b"c", b"\xff"), "UTF-8"),
        ('[\n"Lisboa · café"]'.encode("cp1252"), "UTF-8"),
        ('[\n"Lisboa \ud83d café"]'.encode("utf-16", "surrogatepass"), "UTF-16-LE"),
    ],
)
def test_a_bad_byte_is_refused_with_how_to_save_the_file(data, encoding):
    with pytest.raises(StatelabError, match=f"not {encoding} text: line 2 .* Save .* as UTF-8"):
        read_json(data)


def test_text_that_a_console_has_changed_is_read_as_it_stands():
    assert read_json('"a ┬╖ b"'.encode("utf-16")) == "a ┬╖ b"


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        ("", "empty"),
        (b"\xef\xbb\xbf \r\n", "empty"),
        ("```json\n```", "empty"),
        ("<!doctype html>", "not JSON: it starts with '<!doctype"),
        (b"\x89PNG\r\n\x1a\n\0\0", "not UTF-8 text"),
        ('{"a": 1, "b": {"c": 1, "c": 1}}', "duplicate key, 'c'"),
        ("[NaN]", "'NaN' is not a number"),
        ("[-Infinity]", "'-Infinity' is not a number"),
        ("[1e999]", "'1e999' is not a number"),
        (f"[{'9' * 5000}]", "5000 digits"),
        ('{} "a', "More text follows"),
        ("{} {}", "More text follows"),
        ("{'a': 1}", "line 1, column 2"),
        (None, "not NoneType"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_refusal_names_its_cause(data, cause):
    with pytest.raises(StatelabError, match=cause):
        read_json(data)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_a_file_cut_off_anywhere_is_called_cut_off(encoding):
    data = write_json(VALUE).rstrip().encode(encoding)
    for length in range(4, len(data)):
        with pytest.raises(CutOffError, match="cut off"):
            read_json(data[:length])


def test_the_limit_on_nesting_is_exact_and_ignores_strings():
    deepest = "[" * MAX_DEPTH + json.dumps('\\"' + "[" * 500) + "]" * MAX_DEPTH
    assert read_json(deepest) == json.loads(deepest)
    with pytest.raises(StatelabError, match="limit of 100 levels"):
        read_json(f"[{deepest}]")


def test_the_limit_on_size_is_exact_and_counts_bytes():
    assert read_json(b"1".ljust(MAX_BYTES)) == 1
    for too_large in (b"1".ljust(MAX_BYTES + 1), '"é"'.ljust(MAX_BYTES)):
        with pytest.raises(StatelabError, match="limit of 20 MB"):
            read_json(too_large)
