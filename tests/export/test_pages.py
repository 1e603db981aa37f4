import pytest
from hypothesis import given
from hypothesis import strategies as st

from tacbatch.errors import InputError
from tacbatch.export import Entry, paginate

FIGURES = st.lists(
    st.sampled_from(
        [("graphic",), ("text",), ("text", "key", "graphic"), ("key", "key", "graphic"), ("key",)]
    ),
    min_size=1,
    max_size=3,
).map(lambda parts: sum(parts, ()))


def entries(*figures, page=None):
    return [Entry(str(at), None, page, kinds) for at, kinds in enumerate(figures)]


def test_sheets_from_one_print_page_are_lettered_across_figures():
    book = [*entries(("graphic",), ("key", "graphic"), page="655"), Entry("next", None, "656", ("graphic",))]
    places = paginate(book, first_page=40)
    assert [(place.continuation, place.number) for place in places] == [(0, 40), (1, 41), (2, 42), (0, 43)]


def test_sheets_with_no_print_page_take_no_letter():
    assert {place.continuation for place in paginate(entries(("text", "graphic")))} == {0}


def test_a_key_is_the_left_hand_page_before_its_graphic():
    places = paginate(entries(("text", "key", "graphic")), two_sided=True)
    assert [(place.number, place.left_hand) for place in places] == [(1, False), (4, True), (5, False)]


def test_a_long_key_follows_its_graphic():
    places = paginate(entries(("key", "key", "graphic")))
    assert [(place.sheet, place.left_hand) for place in places] == [(2, True), (0, False), (1, False)]


@given(st.lists(FIGURES, max_size=5), st.integers(1, 50))
def test_in_a_two_sided_book_each_sheet_has_a_leaf_and_left_hand_pages_face_their_figure(figures, first):
    places = paginate(entries(*figures), first, two_sided=True)
    assert sorted((int(place.figure), place.sheet) for place in places) == [
        (at, sheet) for at, kinds in enumerate(figures) for sheet in range(len(kinds))
    ]
    leaves = [(place.number + 1) // 2 for place in places]
    assert leaves == sorted(set(leaves))
    for at, place in enumerate(places):
        assert place.number >= first and place.left_hand == (place.number % 2 == 0)
        if place.left_hand:
            facing = places[at + 1]
            assert (facing.number, facing.figure) == (place.number + 1, place.figure)
            assert {place.kind, facing.kind} == {"key", "graphic"}


@pytest.mark.parametrize("first", [0, -1, 10_000])
def test_an_impossible_first_page_is_refused(first):
    with pytest.raises(InputError, match="first braille page"):
        paginate([], first)
