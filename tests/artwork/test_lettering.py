from tacbatch.artwork import trace
from tacbatch.artwork.paragraphs import paragraphs
from tacbatch.artwork.words import Word
from tacbatch.manuscripts import open_manuscript


def test_a_hanging_line_of_a_panels_caption_is_joined_to_it():
    first = Word("(b) The inner and the outer an-", (0, 0, 300, 10), 10)
    hanging, apart = Word("gles", (30, 16, 70, 26), 10), Word("side", (90, 16, 130, 26), 10)
    assert [word.text for word in paragraphs([first, hanging])] == ["(b) The inner and the outer an-gles"]
    assert len(paragraphs([first, apart])) == 2


def test_a_character_that_the_pdf_does_not_name_is_doubted(shared):
    book = open_manuscript(shared / "manuscripts" / "pdf" / "german-maths-book.pdf")
    index = [figure.label for figure in book.figures].index("4.2")  # its P′ arrives as P and the code for 0
    doubts = trace(book.artwork(index), book.figures[index].caption, None).doubts
    assert any("does not name one of its characters" in doubt for doubt in doubts)
