"""Each figure in the lab's texts, in the order of the text, computed from the model."""

from tests.course.built_in import ends, explained_figures, figures, lesson_figures, run, share


def losing(strategy):
    return share("trip", "edits_lost", strategy=strategy)


def test_the_lesson():
    rebased = ends("trip", strategy="rebase")
    assert lesson_figures("trip") == [
        ends("trip")["edits_lost"],
        *(s.number for s in run("trip").steps if s.touches.erased),
        rebased["writes_rejected"],
        *figures(rebased["sail_note"]),
        *losing("last_writer_wins"),
        *losing("rebase"),
        *losing("ownership"),
        ends("trip", strategy="ownership")["writes_held"],
    ]


def test_the_explanations():
    assert explained_figures("trip") == {
        "lose-nothing": [*losing("last_writer_wins")],
        "never-lose": [*losing("rebase")],
    }
