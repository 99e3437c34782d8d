from collections.abc import Mapping, Sequence
from typing import Any, Literal, NamedTuple, NotRequired, TypedDict

import pytest

from bundler.typescript import Declarations


@pytest.mark.parametrize(
    ("hint", "expected"),
    [
        (list[int | None], "Array<number | null>"),
        (Sequence[str] | None, "Array<string> | null"),
        (tuple[bool, ...], "Array<boolean>"),
        (Mapping[str, Any], "Record<string, unknown>"),
        (Literal["a", True], '"a" | true'),
    ],
)
def test_json_types_are_translated(hint, expected):
    assert Declarations().translate(hint) == expected


class Point(TypedDict):
    x: float


class Line(Point):
    to: NotRequired[Point]


def test_each_class_is_declared_once_with_its_inherited_and_optional_fields():
    types = Declarations()
    assert types.translate(Line | Point) == "Line | Point"
    assert [" ".join(text.partition("export ")[2].split()) for text in types.interfaces] == [
        "interface Point { x: number; }",
        "interface Line { x: number; to?: Point; }",
    ]


def test_two_classes_with_one_name_are_refused():
    with pytest.raises(TypeError, match="need different names"):
        Declarations().translate(Point | TypedDict("Point", {"y": float}))


class Pair(NamedTuple):
    first: str


@pytest.mark.parametrize("hint", [Pair, bytes, set[str], dict[int, str], tuple[int, str]])
def test_a_type_that_json_would_change_is_refused(hint):
    with pytest.raises(TypeError, match="has no TypeScript type"):
        Declarations().translate(hint)
