import io

import pypdfium2
import pytest
from pypdf import Transformation
from pypdf.generic import RectangleObject

from tacbatch.errors import BrokenArt
from tests.manuscripts.pdf_files import (
    HEIGHT,
    PROSE,
    WIDTH,
    box,
    image,
    lines,
    pdf,
    prose,
    saved,
    text,
    triangle,
    writer_of,
)

FIGURE = prose(100) + triangle(150, 150) + text(150, 290, "Figure 1: A roof.") + prose(320)


@pytest.fixture
def found(opened):
    """Each figure as its label, caption, and the size of its art in points, to the nearest ten."""

    def summarise(*pages):
        manuscript = opened(pages[0] if isinstance(pages[0], bytes) else pdf(*pages))
        sizes = (
            [side * 72 / 25.4 - 2 for art in manuscript.artwork(n) for side in art.size_mm]
            for n in range(len(manuscript.figures))
        )
        return [
            (f.label, f.caption, *(round(side, -1) for side in size))
            for f, size in zip(manuscript.figures, sizes, strict=True)
        ]

    return summarise


def test_paths_are_a_captions_art_and_come_as_a_cropped_page(opened):
    manuscript = opened(pdf(prose(100), FIGURE))
    [figure], [art] = manuscript.figures, manuscript.artwork(0)
    assert (figure.kind, figure.label, figure.page, figure.art, figure.doubts) == (
        "caption",
        "1",
        2,
        "vector",
        (),
    )
    [page] = pypdfium2.PdfDocument(art.data)
    assert page.get_size() == pytest.approx((200, 120), abs=9)
    assert page.get_textpage().get_text_bounded() == ""
    assert page.render().to_pil().convert("L").getextrema()[0] < 100
    assert b"/Image" not in art.data


def test_labels_round_the_art_are_in_its_region(opened):
    labels = (
        text(135, 272, "A")
        + text(355, 272, "B")
        + text(235, 300, "Base")
        + text(125, 230, "Height", turned=True)
    )
    [art] = opened(
        pdf(prose(100) + triangle(150, 150) + labels + text(150, 320, "Figure 1: A roof.") + prose(350))
    ).artwork(0)
    assert sorted(pypdfium2.PdfDocument(art.data)[0].get_textpage().get_text_bounded().split()) == [
        "A",
        "B",
        "Base",
        "Height",
    ]


def test_plates_with_no_prose_list_every_caption_and_flag_one_with_no_art(opened):
    plates = [image(50, 50, 500, 600 + n) + text(72, 720, f"Fig. {n}. Plate {n}") for n in (1, 2, 3)]
    figures = opened(pdf(*plates, text(72, 100, "Fig. 4. Overleaf"))).figures
    assert [(f.label, f.art, len(f.doubts)) for f in figures] == [
        ("1", "raster", 0),
        ("2", "raster", 0),
        ("3", "raster", 0),
        ("4", "none", 1),
    ]


def test_repeated_numbers_stay_apart_with_a_warning(opened):
    manuscript = opened(
        pdf(*(triangle(150, 150, apex=n / 8) + text(150, 290, "Figure 5.1: A roof") for n in range(7)))
    )
    assert len({figure.art_hash for figure in manuscript.figures}) == 7
    assert manuscript.warnings == ("7 figures are numbered Figure 5.1. Each is kept as its own figure.",)


def test_the_art_hash_survives_a_move(opened):
    one, other = opened(pdf(FIGURE, triangle(101.3, 407.7) + text(150, 550, "Figure 2: Moved."))).figures
    assert one.art_hash == other.art_hash


def test_prose_lists_and_credits_are_no_captions(found):
    assert (
        found(
            lines(
                72,
                100,
                "Figure 2 shows a cow, and it shows the field in which the cow stands all day long.",
                PROSE,
            ),
            lines(72, 100, PROSE, f"{PROSE[:80]} as shown in", "Figure 2. The cow then walks home.", PROSE),
            lines(72, 100, "Figure 1: A cow . . . . . . . . 4", "Figure 2: A hen . . . . . . . . 9"),
            text(72, 100, "Figure 1: A cow") + text(500, 100, "4"),
            lines(72, 100, "Photo credits", "Figure 1: Anna Smith", "Figure 2: Bo Jones", pitch=20),
            text(72, 100, "Table 1: Cows") + box(72, 110, 200, 100) + image(80, 120, 60, 60),
        )
        == []
    )


@pytest.mark.parametrize("pitch", [12, 24])
@pytest.mark.parametrize("last", ["which is its last line.", f"{PROSE}."])
def test_a_caption_has_all_its_lines_and_none_of_the_next_paragraph(found, pitch, last):
    rows = [f"Figure 1. {PROSE[:84]}", f"{PROSE}.", f"{PROSE}", last]
    after = text(100, 340 + 4 * pitch, PROSE[:88]) + prose(340 + 5 * pitch, pitch=pitch)
    page = prose(80, 4, pitch) + image(150, 200) + lines(72, 340, *rows, pitch=pitch) + after
    assert found(page) == [("1", " ".join(rows)[10:], 200, 120)]


def test_a_short_caption_does_not_take_the_line_under_it(found):
    page = prose(80, 4, 24) + image(150, 200) + text(72, 340, "Figure 1. A cow") + prose(364, 3, 24)
    assert found(page) == [("1", "A cow", 200, 120)]


def test_a_label_set_apart_from_its_words(found):
    tabbed = (
        image(72, 100)
        + text(72, 240, "Figure 1", font="B")
        + lines(150, 240, "A cow that stands in a", "green field")
    )
    above = text(72, 400, "Figure 2", font="B") + text(72, 416, "A Hen") + image(72, 430)
    assert found(tabbed + above) == [
        ("1", "A cow that stands in a green field", 200, 120),
        ("2", "A Hen", 200, 120),
    ]


def test_a_caption_that_runs_on_in_a_second_column(found):
    left = lines(
        72,
        240,
        "Fig. 1 | The cell takes in water and salts through",
        "its membrane and it gives out what it does not",
        size=8,
        pitch=10,
    )
    right = lines(
        320, 240, "need to the blood that flows by it all day long", "and all night.", size=8, pitch=10
    )
    [(_, caption, *_)] = found(image(72, 100, 460) + left + right + prose(300))
    assert caption.endswith("it does not need to the blood that flows by it all day long and all night.")


def test_panels_share_a_caption_and_neighbours_keep_their_own(found):
    panels = (
        triangle(72, 60, 100, 80) + triangle(222, 60, 100, 80) + text(110, 152, "(a)") + text(260, 152, "(b)")
    )
    beside = (
        image(72, 220, 150, 100)
        + triangle(224, 240, 120, 80)
        + text(72, 335, "Figure 2: Cow")
        + text(224, 335, "Figure 3: Hen")
    )
    assert found(panels + text(72, 175, "Figure 1: Two roofs") + beside) == [
        ("1", "Two roofs", 250, 100),
        ("2", "Cow", 150, 100),
        ("3", "Hen", 120, 80),
    ]


def test_captions_above_their_art(found):
    page = (
        text(72, 100, "Figure 1: Cow")
        + image(72, 110, 200, 100)
        + text(72, 225, "Figure 2: Hen")
        + image(72, 240, 100, 50)
    )
    assert found(page) == [("1", "Cow", 200, 100), ("2", "Hen", 100, 50)]


def test_a_caption_in_the_margin(found):
    page = (
        prose(80)
        + image(200, 150)
        + lines(72, 160, "Figure 1: A cow in a", "field of grass.", size=8, pitch=10)
        + prose(320)
    )
    assert found(page) == [("1", "A cow in a field of grass.", 200, 120)]


@pytest.mark.parametrize(
    "frame", [box(60, 140, 400, 160), box(60, 140, 400, 160, "f"), box(0, 0, WIDTH, HEIGHT, "f")]
)
def test_a_frame_or_tint_is_not_the_art(found, frame):
    assert found(frame + FIGURE) == [("1", "A roof.", 200, 120)]


def test_boxed_text_above_is_not_a_panel(found):
    assert found(box(66, 88, 440, 44) + FIGURE) == [("1", "A roof.", 200, 120)]


def test_a_clip_bounds_the_art(found):
    assert found(
        f"q 150 {HEIGHT - 270} 100 60 re W n {image(100, 100, 400, 400)} Q" + text(150, 290, "Figure 1: Cow")
    ) == [("1", "Cow", 100, 60)]


@pytest.mark.parametrize(
    ("code", "caption", "doubts"),
    [("A", "a butterfly", 0), *((code, "a butter\ufffdy", 1) for code in "BCDE")],
)
def test_ligatures_are_expanded_and_lost_ones_flagged(opened, code, caption, doubts):
    [figure] = opened(pdf(image(72, 100) + text(72, 240, f"Figure 1: a butter{code}y", font="O"))).figures
    assert (figure.caption, len(figure.doubts)) == (caption, doubts)


def test_hyphens_at_line_ends(found):
    rows = (
        "Figure 1: The wings of a butter-",
        "fly, and a small nut that is self-",
        "locking, on the wall of a cell-",
        "free box made in the year mid-",
        "1990.",
    )
    [(_, caption, *_)] = found(text(72, 80, "A cell-free system.") + image(72, 100) + lines(72, 240, *rows))
    assert (
        caption == "The wings of a butterfly, and a small nut that is self-locking, "
        "on the wall of a cell-free box made in the year mid-1990."
    )


def test_scripts_and_loose_accents(found):
    words = (
        "BT /F 10 Tf 72 552 Td (Figure 1: H) Tj /F 7 Tf -2 Ts (2) Tj /F 10 Tf 0 Ts (O, x) Tj "
        "/F 7 Tf 4 Ts (2) Tj /F 10 Tf 0 Ts ( and M¨obius) Tj ET"
    )
    assert found(image(72, 100) + words) == [("1", "H₂O, x² and Möbius", 200, 120)]


@pytest.mark.parametrize("degrees", [90, 180, 270])
@pytest.mark.parametrize("shown_upright", [True, False])
def test_turned_pages_and_sideways_figures(found, degrees, shown_upright):
    writer = writer_of(FIGURE)
    page = writer.pages[0]
    page.add_transformation(Transformation().translate(-400, -400).rotate(degrees).translate(400, 400))
    page.mediabox = RectangleObject([0, 0, 800, 800])
    page.rotation = degrees * shown_upright
    assert found(saved(writer)) == [("1", "A roof.", 200, 120)]


def test_what_is_cropped_away_is_not_found(found):
    writer = writer_of(FIGURE + image(150, 600) + text(150, 740, "Figure 2: Cut off"))
    writer.pages[0].cropbox = RectangleObject([50, 300, 560, 760])
    assert found(saved(writer)) == [("1", "A roof.", 200, 120)]


def test_placeholders_wrap_and_join_their_captions(opened):
    first = lines(
        72,
        100,
        f"{PROSE[:70]} [Tactile: a spot-",
        "ted cow] and so on [12].",
        "<<FIGURE 2>>",
        f"{PROSE} grew",
        "[Figure 2].",
    )
    figures = opened(pdf(first, text(72, 100, "Figure 2: A hen"))).figures
    assert [(f.kind, f.caption, f.page, f.doubts) for f in figures] == [
        ("placeholder", "a spotted cow", 1, ()),
        ("caption", "A hen", 2, ()),
    ]


def test_art_with_no_caption_is_a_picture_but_logos_and_tables_are_not(opened):
    logo = image(72, 80, 50, 50, "J")
    grid = "".join(box(72 + 60 * n, 300, 60, 80) for n in range(4))
    manuscript = opened(pdf(logo + prose(200) + triangle(150, 300), logo + prose(200) + grid))
    assert [(figure.kind, figure.page, figure.art) for figure in manuscript.figures] == [
        ("picture", 1, "vector")
    ]
    assert "decoration" in manuscript.warnings[0]


def test_print_pages_come_from_labels_or_else_from_print(opened):
    def numbered(number):
        return text(72, 40, "Chapter 7") + text(300, 760, str(number))

    writer = writer_of(FIGURE, numbered(258) + FIGURE, numbered(259), numbered(260) + FIGURE)
    assert [figure.print_page for figure in opened(saved(writer)).figures] == ["257", "258", "260"]
    writer.set_page_label(0, 3, "/r", start=4)
    assert [figure.print_page for figure in opened(saved(writer)).figures] == ["iv", "v", "vii"]
    assert opened(pdf(FIGURE)).figures[0].print_page is None


def test_an_image_past_the_limit_fails_its_figure_alone(opened):
    manuscript = opened(
        pdf(image(72, 100) + text(72, 240, "Figure 1: Huge"), FIGURE, pixels=(20_000, 20_000))
    )
    with pytest.raises(BrokenArt, match="pixels"):
        manuscript.artwork(0)
    assert len(manuscript.artwork(1)) == 1


def scan_of(page):
    buffer = io.BytesIO()
    pypdfium2.PdfDocument(pdf(page))[0].render(2).to_pil().convert("L").save(
        buffer, "PDF", resolution=144, quality=90
    )
    return buffer.getvalue()


def test_a_scan_is_read_by_ocr(opened, found):
    scan = scan_of(
        triangle(150, 150)
        + text(150, 295, "Figure 3.1: A roof", 12)
        + text(72, 340, PROSE)
        + text(300, 760, "47")
    )
    manuscript = opened(scan)
    [figure] = manuscript.figures
    assert (figure.label, figure.caption, figure.art, figure.print_page) == ("3.1", "A roof", "raster", "47")
    assert manuscript.artwork(0)[0].size_mm == pytest.approx((72, 44), abs=2)
    assert "OCR" in figure.doubts[0]
    assert "OCR" in manuscript.warnings[0]


@pytest.mark.parametrize("covered", [False, True], ids=["invisible", "under the image"])
def test_a_scan_with_hidden_text_has_its_art_found_in_the_pixels(found, covered):
    writer = writer_of(("" if covered else "3 Tr ") + FIGURE.replace(triangle(150, 150), ""))
    writer.pages[0].merge_page(type(writer)(clone_from=io.BytesIO(scan_of(FIGURE))).pages[0], over=covered)
    assert found(saved(writer)) == [("1", "A roof.", 200, 120)]


def test_a_page_break_between_art_and_caption(opened):
    manuscript = opened(pdf(prose(100) + image(72, 560), text(72, 90, "Figure 1: A cow") + prose(120)))
    [figure] = manuscript.figures
    assert (figure.page, figure.art, len(manuscript.artwork(0))) == (2, "raster", 1)
    assert "page next to" in figure.doubts[0]


def test_a_caption_cut_by_the_foot_of_the_page_is_a_doubt(opened):
    [figure] = opened(pdf(prose(100) + image(72, 570) + text(72, 710, f"Figure 1: {PROSE[:80]}"))).figures
    assert "next page" in figure.doubts[0]


def test_a_credit_before_the_caption_and_a_repeat_of_it_after(found):
    credit = text(72, 235, f"Adapted from {PROSE[:70]}.", size=9)
    captions = text(72, 262, "Figure 1 - A cow.") + prose(290) + text(72, 345, "Caption: Figure 1 - It moos.")
    assert found(prose(60) + image(72, 100) + credit + captions) == [("1", "A cow.", 200, 120)]
