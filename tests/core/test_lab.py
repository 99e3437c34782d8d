from copy import deepcopy
from dataclasses import replace

from statelab import Harm, Move


def test_a_move_gives_what_it_touched_in_one_form():
    move = Move("commit", "Commits.", wrote="store", erased={"store": 2, "log": 0})
    for copy in (replace(move, text="Writes."), deepcopy(move)):
        assert (copy.touches.wrote, copy.touches.erased) == (("store",), {"store": 2})


def test_a_harm_is_a_loss_by_its_own_word_or_else_by_its_verb():
    assert Harm("lost", 1, "edit").loss
    assert replace(Harm("lost", 1, "edit"), amount=2).loss
    assert replace(Harm("erased", 1, "edit", loss=True), amount=2).loss
    assert not Harm("sent", 1, "extra email").loss
    assert not Harm("lost", 1, "second", loss=False).loss
