"""Each figure in the lab's texts, in the order of the text, computed from the model."""

from tests.course.built_in import ends, explained_figures, lesson_figures, share


def reported(**params):
    return len(ends("researchers", **params)["report"])


def test_the_lesson():
    found = ends("researchers")["found"]
    assert lesson_figures("researchers") == [
        *(reported(), found),
        *(reported(first="b"), found),
        reported(write="append"),
        *share("researchers", "findings_lost", write="append")[::-1],
        share("researchers", "all_kept", write="append")[0],
        *(reported(write="append", execution="sequential", merge="reducer"), found),
    ]
    for fix in ({"write": "append"}, {"merge": "reducer"}):
        assert ends("researchers", execution="sequential", **fix)["verdict"] == "all_kept"


def test_the_explanations():
    assert explained_figures("researchers") == {
        "get-lucky": [*share("researchers", "all_kept", write="append")]
    }
