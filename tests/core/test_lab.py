from copy import deepcopy

from statelab import Harm, Move


def test_a_move_is_still_a_pair_whatever_it_touched():
    move = Move("commit", "Commits.", wrote="store", erased={"store": 2, "log": 0})
    action, text = move
    assert move == (action, text) == ("commit", "Commits.")
    for copy in (move._replace(text="Writes."), deepcopy(move)):
        assert (copy.touches.wrote, copy.touches.erased) == (("store",), {"store": 2})


def test_a_harm_is_a_loss_by_its_own_word_or_else_by_its_verb():
    assert Harm("lost", 1, "edit").loss
    assert Harm("lost", 1, "edit")._replace(amount=2).loss
    assert Harm("erased", 1, "edit", loss=True)._replace(amount=2).loss
    assert not Harm("sent", 1, "extra email").loss
    assert not Harm("lost", 1, "second", loss=False).loss
