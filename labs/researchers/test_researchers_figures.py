"""Each figure in the lab's texts, in the order of the text, computed from the model."""

from tests.course.built_in import asked_figures, ends, explained_figures, lesson_figures, run, share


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
        reported(execution="sequential"),
        *(reported(write="append", execution="sequential", merge="reducer"), found),
    ]
    erasing = [step.number for step in run("researchers").steps if step.touches.erased]
    assert asked_figures("researchers") == erasing


def test_the_explanations():
    assert explained_figures("researchers") == {
        "get-lucky": [*share("researchers", "all_kept", write="append")]
    }
