import io
import shutil
import subprocess

import pytest
from pypdf import PdfReader
from pypdf.annotations import Link
from pypdf.generic import ArrayObject, NameObject, NumberObject

from tests.manuscripts.pdf_files import WIDTH, prose, saved, text, triangle, writer_of
from tests.manuscripts.sheets import inserts_for, sheet

needs_qpdf = pytest.mark.skipif(not shutil.which("qpdf"), reason="needs qpdf")


def figure(number):
    return triangle(150, 150) + text(150, 290, f"Figure {number}: A roof")


def link(writer, source, target):
    annotation = writer.add_annotation(source, Link(rect=(0, 0, 9, 9), target_page_index=target))
    annotation[NameObject("/Dest")] = ArrayObject(
        [writer.pages[target].indirect_reference, NameObject("/Fit")]
    )


def book(labelled=True):
    writer = writer_of(prose(100), figure(1), figure(2) + text(72, 400, "[Tactile: a cow]"), prose(100))
    writer.add_outline_item(title="Last chapter", page_number=3)
    writer.add_named_destination("end", 3)
    link(writer, 0, 3)
    if labelled:
        writer.set_page_label(0, 0, "/r")
        writer.set_page_label(1, 3, "/D", prefix="A-", start=7)
    return writer


@pytest.fixture
def rendered(opened):
    def render(data, **options):
        manuscript = opened(data)
        return manuscript.write(inserts_for(manuscript, **options), [sheet("Notes")])

    return render


def read(data):
    return PdfReader(io.BytesIO(data))


def kinds(data):
    return "".join("p" if page.mediabox.width == WIDTH else "s" for page in read(data).pages)


def bookmarks(reader, items):
    return [
        bookmarks(reader, i) if isinstance(i, list) else (i.title, reader.get_destination_page_number(i))
        for i in items
    ]


def test_nothing_to_write_changes_nothing(opened):
    data = saved(book())
    assert opened(data).write([], []) == data


def test_sheets_follow_their_page_and_the_rest_still_works(rendered):
    output = rendered(saved(book()))
    reader = read(output)
    assert kinds(output) == "ppspssps"
    assert [label for label in reader.page_labels if "Tactile" not in label] == ["i", "A-7", "A-8", "A-9"]
    assert reader.page_labels[4:6] == ["Tactile 2", "Tactile 3"]
    assert bookmarks(reader, reader.outline) == [
        ("Last chapter", 6),
        ("Tactile graphics", 2),
        [
            ("Figure 1 A roof", 2),
            ("Figure 2 A roof", 4),
            ("Figure None a cow", 5),
            ("Transcriber's notes", 7),
        ],
    ]
    assert reader.get_destination_page_number(reader.named_destinations["end"]) == 6
    assert reader.get_page_number(reader.pages[0]["/Annots"][0].get_object()["/Dest"][0].get_object()) == 6


@pytest.mark.parametrize("labelled", [True, False])
def test_our_own_output_has_its_sheets_replaced(opened, rendered, labelled):
    data = saved(book(labelled))
    output = rendered(data, pages=2)
    assert output == rendered(data, pages=2)
    assert opened(output).figures == opened(data).figures
    again = rendered(output, only={1})
    assert kinds(again) == "pppsps"
    assert [len(read(again).outline), len(read(again).outline[-1])] == [3, 2]
    undone = read(opened(output).write([], []))
    assert (undone.page_labels, bookmarks(undone, undone.outline)) == (
        read(data).page_labels,
        [("Last chapter", 3)],
    )
    assert len(rendered(rendered(output, pages=2), pages=2)) <= len(output) + 100


def test_a_sheet_does_not_inherit_the_books_turn(rendered):
    writer = book()
    writer.root_object["/Pages"][NameObject("/Rotate")] = NumberObject(90)
    assert [page.rotation for page in read(rendered(saved(writer))).pages][:3] == [90, 90, 0]


def test_a_long_chain_of_links_and_bookmarks_is_copied(rendered):
    writer = writer_of(figure(1), *[""] * 600)
    for index in range(600):
        link(writer, index, index + 1)
        writer.add_outline_item(title=str(index), page_number=index)
    assert len(read(rendered(saved(writer))).pages) == 603


def qpdf(tmp_path, data, *options):
    (tmp_path / "in.pdf").write_bytes(data)
    return subprocess.run(["qpdf", tmp_path / "in.pdf", *options], check=True, capture_output=True).stdout


@needs_qpdf
def test_output_is_sound_and_replaceable_after_another_program_saves_it(rendered, tmp_path):
    output = rendered(saved(book()))
    assert b"No syntax or stream encoding errors" in qpdf(tmp_path, output, "--check")
    assert kinds(rendered(qpdf(tmp_path, output, "--linearize", "--object-streams=generate", "-"))) == kinds(
        output
    )


@needs_qpdf
def test_a_pdf_that_opens_without_a_password_is_read(opened, rendered, tmp_path):
    locked = qpdf(tmp_path, saved(book()), "--encrypt", "", "owner", "256", "--modify=none", "--", "-")
    assert opened(locked).figures == opened(saved(book())).figures
    assert "restricts editing" in opened(locked).warnings[0]
    assert kinds(rendered(locked)) == "ppspssps"
    assert rendered(locked) == rendered(locked)


def test_a_broken_cross_reference_table_is_mended(rendered):
    data = saved(book())
    assert kinds(rendered(b"junk\n" + data[: data.rindex(b"startxref")])) == "ppspssps"
