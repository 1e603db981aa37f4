import pytest
from hypothesis import given
from hypothesis import strategies as st

from tacbatch.captions.english import english
from tacbatch.captions.scene import read_scene
from tacbatch.captions.vocabulary import load_vocabulary
from tacbatch.errors import Declined
from tacbatch.resources import MODEL

VOCABULARY = load_vocabulary(MODEL)
COW, DAISY = "cow (side view)", "daisy"


def read(text, requested=True):
    return read_scene(text, VOCABULARY, requested)


def drawn(scene):
    return [(item.drawing.prompt, item.count) for item in scene.items]


@pytest.mark.parametrize(
    ("text", "prompt", "count"),
    [
        ("a daisy", DAISY, 1),
        ("three daisies", DAISY, 3),
        ("a cow", COW, 1),
        ("a spotted cow", "spotted cow (side view)", 1),
        ("Top view of butterfly", "butterfly (top view)", 1),
        ("a butterfly (side view)", "butterfly (side view)", 1),
        ("a tree", "tree", 1),
        ("a naked tree", "bare tree", 1),
        ("a leaf", "leaf", 1),
        ("a dog", "dog (side view)", 1),
        ("a turkey", "turkey (side view)", 1),
        ("a deer (side view)", "deer (side view)", 1),
        ("cow", COW, 1),
        ("Daisy", DAISY, 1),
        ("A SPOTTED COW.", "spotted cow (side view)", 1),
        ("A\u00a0 cow\u200b", COW, 1),
        ("“a butterﬂy”", "butterfly (top view)", 1),
        ("A photo of a cow. (credit: modification of work by a farm (2019))", COW, 1),
        ("A cow. Photo by the author", COW, 1),
        ("A cow. Source: the county museum", COW, 1),
        ("A cow © 2020 the publisher", COW, 1),
        ("A cow. https://example.org/cow.jpg", COW, 1),
        ("This simple line drawing shows two cows.", COW, 2),
        ("Photo: a cow", COW, 1),
        ("Here is a picture of 12 daisies", DAISY, 12),
        ("A row of five daisies", DAISY, 5),
        ("Four cows are shown.", COW, 4),
        ("a cow with spots", "spotted cow (side view)", 1),
        ("A tree without leaves", "bare tree", 1),
        ("A side view of a butterfly", "butterfly (side view)", 1),
        ("A butterfly, seen from the side.", "butterfly (side view)", 1),
        ("A butterfly seen from above", "butterfly (top view)", 1),
        ("Butterfly - side view", "butterfly (side view)", 1),
        ("Side view: a butterfly", "butterfly (side view)", 1),
        ("A drawing of the side view of a butterfly", "butterfly (side view)", 1),
        ("a sea horse", "seahorse (side view)", 1),
        ("a hot dog", "hot dog", 1),
        ("a ladybug", "spotted ladybird (top view)", 1),
        ("a hot air balloon", "hot-air balloon", 1),
        ("a bird’s nest", "nest", 1),
        ("an orange", "orange", 1),
        ("scissors", "pair of scissors", 1),
        ("a pair of scissors", "pair of scissors", 1),
        ("two pairs of scissors", "pair of scissors", 2),
        ("a pair of socks", "sock", 2),
        ("a bunch of grapes", "bunch of grapes", 1),
        ("a four-leaf clover", "four-leaf clover", 1),
        ("a picture frame", "picture frame", 1),
        ("a dozen eggs", "egg", 12),
        ("three sheep", "sheep (side view)", 3),
        ("two mice", "mouse (side view)", 2),
        ("five leaves", "leaf", 5),
        ("The Moon", "moon", 1),
    ],
)
def test_words_that_the_picture_shows_whole_raise_no_doubt(text, prompt, count):
    scene = read(text)
    assert (drawn(scene), scene.doubts) == ([(prompt, count)], ())


@pytest.mark.parametrize(
    ("text", "prompt", "quoted"),
    [
        ("A cow grazes in a field.", COW, "grazes in a field"),
        ("A cow standing by a gate", COW, "standing by a gate"),
        ("A cow. Its calf is hidden.", COW, "Its calf is hidden"),
        ("a big brown cow", COW, "big, brown"),
        ("an orange cat", "cat (side view)", "orange"),
        ("a spotted dog", "dog (side view)", "spotted"),
        ("top view of a cow", COW, "no top view"),
        ("Cows", COW, "how many"),
        ("a herd of cows", COW, "how many"),
        ("Cows give us milk.", COW, "give us milk"),
        ("a daisy with its petals labelled", DAISY, "petals labelled"),
        ("a cat on a chair", "cat (side view)", "on a chair"),
        ("a cow facing right", COW, "facing right"),
        ("a cow (1.5 m tall)", COW, "1.5 m tall"),
        ("A turkey spreads its tail feathers.", "turkey (side view)", "spreads its tail"),
        ("A snail and its shell", "snail (side view)", "its shell"),
        ("A cow. Photo by the author. The calf is hers.", COW, "The calf is hers"),
        ("a bat", "bat (front view)", "several meanings"),
        ("a crane", "tower crane", "several meanings"),
    ],
)
def test_what_the_picture_leaves_out_is_named_in_a_doubt(text, prompt, quoted):
    scene = read(text)
    assert drawn(scene) == [(prompt, 1)]
    assert quoted in " ".join(scene.doubts)


@pytest.mark.parametrize(
    "text",
    [
        "",
        "A photo of",
        "(credit: a museum)",
        "a mitochondrion",
        "a horse chestnut",
        "a horse fly",
        "a sea lion",
        "a tiger shark",
        "a tiger lily",
        "dog food",
        "a bus stop",
        "a fish tank",
        "a toy car",
        "a rain gauge",
        "cow parsley",
        "the dog run",
        "a flying fox",
        "two flying foxes",
        "a blue whale",
        "an orange tree",
        "a golden lion tamarin",
        "a plant cell",
        "a cow's stomach",
        "the leg of a frog",
        "the mouth of the river",
        "the life cycle of a butterfly",
        "parts of a flower",
        "cross-section of a leaf",
        "half an apple",
        "1.5 apples",
        "-3 apples",
        "0 cows",
        "21 cows",
        "twenty-one cows",
        "three hundred cows",
        "two cow",
        "three grapes",
        "no cows",
        "a cow without legs",
        "A cow is not shown",
        "a cat or a dog",
        "a cat and a mitochondrion",
        "a cat, a dog and a platypus",
        "a closed book",
        "a broken egg",
        "Daisy stands outside her chicken coop.",
        "A photo of Daisy",
        "A map of Turkey",
        "Water.",
        "Apples, 6. Plates, 5.",
        "This table has four headings.",
        "The bulb in this ray diagram is at the focal point.",
        "Figure shows the ladder-like structure of DNA",
        "Two beakers, each divided by a membrane",
        "корова",
    ],
)
def test_words_that_may_mean_something_else_are_declined(text):
    with pytest.raises(Declined):
        read(text)


def test_a_declined_subject_is_named_in_the_reason():
    with pytest.raises(Declined, match="“a horse chestnut” is not"):
        read("A photo of a horse chestnut in flower")


def test_a_neighbour_that_changes_a_words_meaning_is_doubted():
    assert "may mean a computer mouse" in read("a computer and a mouse").doubts[0]


def test_a_lone_name_is_doubted_in_a_caption_but_not_in_a_request():
    assert "may be a name" in read("Turkey", requested=False).doubts[0]
    assert read("A turkey", requested=False).doubts == read("Turkey").doubts == ()


@pytest.mark.parametrize(
    ("text", "names", "place"),
    [
        ("two cats and a dog", [("cat", 2), ("dog", 1)], ""),
        ("an apple, a pear, and 3 lemons", [("apple", 1), ("pear", 1), ("lemon", 3)], ""),
        ("a cat to the right of a dog", [("dog", 1), ("cat", 1)], "left"),
        ("six cows in a row", [("cow", 6)], "row"),
        ("a house below a cloud", [("cloud", 1), ("house", 1)], "above"),
    ],
)
def test_several_subjects_keep_their_counts_and_places(text, names, place):
    scene = read(text)
    assert ([(item.name, item.count) for item in scene.items], scene.place, scene.doubts) == (
        names,
        place,
        (),
    )


def test_every_name_and_plural_reads_as_its_own_subject():
    assert len(VOCABULARY.subjects) >= 300
    for subject in VOCABULARY.subjects:
        for word in subject.words():
            assert [item.name for item in read(word).items] == [subject.name], word
        if "~" + subject.name not in subject.also:
            many = read(f"three {english().plurals(subject.name)[0]}")
            assert [(item.name, item.count) for item in many.items] == [(subject.name, 3)]


@given(st.sampled_from(VOCABULARY.subjects), st.from_regex(r"zq[a-z]{2,8}", fullmatch=True), st.booleans())
def test_an_unknown_word_beside_a_subject_declines_it(subject, unknown, before):
    with pytest.raises(Declined):
        read(f"a {unknown} {subject.name}" if before else f"a {subject.name} {unknown}")


PIECES = "a|the|two|cow|cows|and|of|side view|(|)|,|.|:|-|photo|with spots|above|big|from the side|9"


@given(st.lists(st.sampled_from(PIECES.split("|")) | st.text(max_size=3), max_size=8))
def test_any_words_give_a_scene_within_limits_or_a_reason(pieces):
    try:
        assert 1 <= sum(item.count for item in read(" ".join(pieces)).items) <= 20
    except Declined as reason:
        assert str(reason).endswith(".")
