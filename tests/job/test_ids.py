from hypothesis import given
from hypothesis import strategies as st

from tacbatch.figure import Figure
from tacbatch.job.ids import identify


def figure(caption, art="", label=None):
    return Figure("caption", label, caption, art_hash=art)


def ids(identities):
    return [identity.id for identity in identities]


figures = st.lists(st.builds(figure, st.sampled_from(["", "a", "b", "c"]), st.sampled_from(["", "x", "y"])))


@given(figures, figures)
def test_ids_are_unique_and_settle_after_one_run(earlier, later):
    found = identify(later, identify(earlier))
    assert len(set(ids(found))) == len(later)
    assert identify(later, found) == found


@given(st.permutations([figure("a"), figure("b", "x"), figure("", "y"), figure("a", "z")]))
def test_an_id_does_not_depend_on_the_order(shuffled):
    known = sorted(shuffled, key=repr)
    assert dict(zip(shuffled, ids(identify(shuffled)), strict=True)) == dict(
        zip(known, ids(identify(known)), strict=True)
    )


def test_an_id_follows_a_change_to_the_words_or_to_the_art_but_not_both():
    known = identify([figure("a", "x")])
    assert ids(identify([figure("b", "x")], known)) == ids(identify([figure("a", "y")], known)) == ids(known)
    assert ids(identify([figure("b", "y")], known)) != ids(known)


def test_a_match_that_could_go_either_way_is_ambiguous_from_then_on():
    later = [figure("c", "x"), figure("d", "x")]
    found = identify(later, identify([figure("a", "x"), figure("b", "x")]))
    assert [identity.ambiguous for identity in identify(later, found)] == [True, True]


def test_twins_are_ambiguous_only_once_a_person_has_worked_on_one():
    known = identify([figure("a", label="1"), figure("a", label="2")])
    [plain] = identify([figure("a", label="2")], known)
    [worked_on] = identify([figure("a", label="2")], known, frozenset([known[0].id]))
    assert (plain.id, plain.ambiguous, worked_on.ambiguous) == (known[1].id, False, True)
