import io
import shutil
import subprocess

import docx as python_docx
import pypdfium2
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from lxml import etree
from PIL import ImageOps

from tacbatch.errors import InputError
from tests.manuscripts.sheets import FRAME_MM, SIZE_MM, inserts_for, sheet
from tests.manuscripts.word_files import (
    BREAK,
    LETTER,
    NS,
    XMLNS,
    control,
    deleted,
    document,
    docx,
    field,
    inserted,
    para,
    picture,
    relationships,
    row,
    run,
    running_text,
    shape,
    table,
    unzipped,
    zipped,
)

HEADED = '<w:headerReference w:type="default" r:id="head"/>'
RUNNING_HEAD = para("Farm page ", field(" PAGE ", "1"), picture(number=1, size=(5, 5)))
HEADER = {
    "parts": {
        "header1.xml": f"<w:hdr {XMLNS}>{RUNNING_HEAD}</w:hdr>",
        "_rels/header1.xml.rels": relationships({"red": ("image", "media/red.png")}),
    },
    "links": {"head": ("header", "header1.xml")},
}
COW, HEN = para("[Tactile: a cow]"), para("[Tactile: a hen]")
needs_libreoffice = pytest.mark.skipif(not shutil.which("soffice"), reason="needs LibreOffice")


@pytest.fixture
def rendered(opened):
    def render(data, notes=0, **options):
        manuscript = opened(data)
        return manuscript.write(inserts_for(manuscript, **options), [sheet("Notes")] * notes)

    return render


def select(data, path):
    return document(data).xpath(path, namespaces=NS)


def outline(data):
    """The body in order: each paragraph's text, or a sheet's alt text."""
    items = select(data, "//w:p[not(ancestor::w:p)]")
    texts = ("".join(p.xpath(".//w:t/text() | .//wp:docPr/@descr", namespaces=NS)) for p in items)
    return [text for text in texts if text]


def canonical(data):
    return etree.tostring(document(data), method="c14n", exclusive=True)


def test_nothing_to_write_changes_nothing(opened):
    data = docx(COW)
    assert opened(data).write([], []) == data


def test_sheets_follow_their_block_and_notes_come_last(rendered):
    data = docx(
        para("Look [Tactile: a cow] and [Tactile: a hen]."),
        table(row(para(picture()) + para("Figure 1: A pig")), row(para("Row two"))),
        para("Figure 2: A dog"),
        para(picture("blue", alt="dog")),
        para("The end"),
    )
    assert outline(rendered(data, notes=1, only={0, 2, 3})) == [
        "Look  and [Tactile: a hen].",
        "Sheet 0",
        "Figure 1: A pig",
        "Row two",
        "Sheet 2",
        "Figure 2: A dog",
        "dog",
        "Sheet 3",
        "The end",
        "Notes",
    ]


def test_a_callout_gets_the_sheets_and_its_caption_stays(rendered):
    data = docx(para("<<FIGURE 1>>"), para("Text"), para("Figure 1: A cow"))
    assert outline(rendered(data)) == ["Sheet 0", "Text", "Figure 1: A cow"]


def test_a_flag_for_two_figures_stays_until_both_are_drawn(rendered):
    data = docx(
        para("[Insert Figures 1 and 2 here]"), para("Text"), para("Figure 1: A cow"), para("Figure 2: A hen")
    )
    assert outline(rendered(data, only={0}))[:2] == ["[Insert Figures 1 and 2 here]", "Sheet 0"]
    assert outline(rendered(data))[:3] == ["Sheet 0", "Sheet 1", "Text"]


def test_a_sheet_is_vector_with_a_fallback_in_a_tagged_control(rendered):
    wording = "a cow " + "and a calf " * 20
    output = rendered(docx(para(f"[Tactile: {wording}]"), para("Text")))
    parts = unzipped(output)
    targets = {
        link.get("Id"): link.get("Target") for link in etree.fromstring(parts["word/_rels/document.xml.rels"])
    }
    bitmap, vector = (parts[f"word/{targets[link]}"] for link in select(output, "//w:sdt//@r:embed"))
    assert (bitmap, vector) == (sheet().png, sheet().svg)
    assert select(output, "//w:sdt//w:tag/@w:val") == ["tacbatch:id0"]
    assert len(select(output, "//w:alias/@w:val")[0]) == 64
    assert wording in select(output, "string(//w:sdt//w:instrText)")


def test_other_parts_keep_their_bytes_and_drawing_ids_are_unique(rendered):
    data = docx(para(picture(number=1)), para(picture("blue", number=2)), section=HEADED + LETTER, **HEADER)
    before, after = unzipped(data), unzipped(rendered(data))
    changed = {name for name in before if before[name] != after[name]}
    assert changed == {"[Content_Types].xml", "word/document.xml", "word/_rels/document.xml.rels"}
    roots = [etree.fromstring(after[name]) for name in ("word/document.xml", "word/header1.xml")]
    ids = [node.get("id") for root in roots for node in root.iter("{*}docPr")]
    assert len(ids) == len(set(ids)) == 5


def test_the_print_section_resumes_with_its_header_and_without_its_restarts(rendered):
    settings = (
        f'{HEADED}<w:type w:val="oddPage"/>{LETTER}<w:pgNumType w:fmt="lowerRoman" w:start="5"/><w:titlePg/>'
    )
    output = rendered(docx(para("Before"), COW, para("After"), section=settings, **HEADER))
    first, own, resumed = python_docx.Document(io.BytesIO(output)).element.body.iter("{*}sectPr")
    assert [etree.QName(setting).localname for setting in first] == [
        "headerReference",
        "type",
        "pgSz",
        "pgMar",
        "pgNumType",
        "titlePg",
    ]
    assert [
        list(setting.attrib.values())
        for setting in resumed
        if "pgSz" not in setting.tag and "pgMar" not in setting.tag
    ] == [
        ["default", "head"],
        ["nextPage"],
        ["lowerRoman"],
    ]
    assert "head" not in own.xpath("*/@r:id")
    assert (own.page_width.mm, own.page_height.mm) == pytest.approx(SIZE_MM, abs=0.02)


def test_a_later_section_that_inherited_its_header_keeps_it(rendered):
    ending = para("One [Tactile: a cow]", properties=f"<w:sectPr>{HEADED}{LETTER}</w:sectPr>")
    output = rendered(docx(ending, para("Two"), section=f'<w:type w:val="continuous"/>{LETTER}', **HEADER))
    assert select(
        output, "/*/w:body/w:sectPr/w:headerReference/@r:id | /*/w:body/w:sectPr/w:type/@w:val"
    ) == ["head", "nextPage"]


def test_tracked_changes_and_comments_are_left_intact(rendered):
    comment = (
        '<w:commentRangeStart w:id="1"/>',
        "a hen",
        '<w:commentRangeEnd w:id="1"/>',
        '<w:r><w:commentReference w:id="1"/></w:r>',
    )
    data = docx(
        para("[Tactile: a ", deleted("cow"), inserted(run("horse")), "]"), para("[Tactile: ", *comment, "]")
    )
    output = rendered(data)
    assert outline(output) == ["[Tactile: a horse]", "Sheet 0", "Sheet 1"]
    assert select(output, "//w:delText/text()") == ["cow"]
    assert len(select(output, "//*[starts-with(local-name(), 'comment')]")) == 3


def test_a_placeholder_leaves_both_copies_of_a_text_box(rendered, opened):
    data = docx(para(shape(content=para("See [Tactile: a cow]"))))
    output = rendered(data)
    assert running_text(output) == ["See ", "See "]
    assert running_text(opened(output).write([], [])) == running_text(data)


def test_a_strict_file_stays_strict(rendered):
    parts = unzipped(rendered(docx(COW, para("Text"), strict=True)))
    for name in ("word/document.xml", "word/header-tacbatch.xml", "word/_rels/document.xml.rels"):
        assert b"/wordprocessingml/2006/" not in parts[name]
        assert b"/drawingml/2006/" not in parts[name]
        assert b"/officeDocument/2006/" not in parts[name]


def test_a_figure_declined_the_second_time_gets_its_placeholder_back(rendered):
    data = docx(para("See ", run("[Tactile: a cow]", "<w:i/>"), " here"), HEN, para("End"))
    again = rendered(rendered(data, notes=2), only={1})
    assert outline(again) == ["See [Tactile: a cow] here", "Sheet 1", "End"]
    assert select(again, "//w:r[w:rPr/w:i]/w:t/text()") == ["[Tactile: a cow]"]
    assert sum("media/tacbatch" in name for name in unzipped(again)) == 2


def test_what_a_person_typed_among_the_sheets_is_kept(rendered):
    parts = unzipped(rendered(docx(COW, para("End"))))
    parts["word/document.xml"] = parts["word/document.xml"].replace(
        b"</w:sdtContent>", f"{para('Mine')}</w:sdtContent>".encode()
    )
    assert outline(rendered(zipped(parts))) == ["Sheet 0", "Mine", "End"]


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [(b'"format": 1', b'"format": 2', "later release"), (b'"xml"', b'"x"', "damaged")],
)
def test_records_that_cannot_be_read_are_refused(rendered, opened, old, new, cause):
    parts = unzipped(rendered(docx(COW)))
    with pytest.raises(InputError, match=cause):
        opened(zipped(parts | {"word/document.xml": parts["word/document.xml"].replace(old, new)}))


BLOCKS = [
    COW,
    para(),
    para("Text"),
    para(BREAK),
    para(BREAK, "Chapter"),
    para("A ", "[Image: a pig]", " and ", "[ART: a dog]"),
    table(row(HEN)),
    control(HEN),
    para("Figure 1: A cow"),
    para("[Insert Figure 1 here]"),
    para(properties=f'<w:sectPr>{HEADED}{LETTER}<w:pgNumType w:start="3"/></w:sectPr>'),
    para(
        "[Tactile: an ox]",
        properties=f'<w:sectPr><w:type w:val="continuous"/>{LETTER}<w:titlePg/></w:sectPr>',
    ),
    control(para("Cover", properties=f"<w:sectPr>{LETTER}</w:sectPr>")),
]


@settings(max_examples=150, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    st.lists(st.sampled_from(BLOCKS), max_size=7),
    st.sets(st.integers(0, 6), min_size=1),
    st.integers(0, 2),
    st.booleans(),
)
def test_rendering_our_own_output_changes_nothing_and_can_be_undone(
    opened, rendered, blocks, only, notes, strict
):
    data = docx(
        *blocks, section=f'{HEADED}<w:type w:val="continuous"/>{LETTER}<w:titlePg/>', strict=strict, **HEADER
    )
    output = rendered(data, notes, only=only, pages=2)
    assert opened(output).figures == opened(data).figures
    assert rendered(output, notes, only=only, pages=2) == output
    undone = opened(output).write([], [])
    assert canonical(undone) == canonical(data)
    assert unzipped(undone).keys() == unzipped(data).keys()


def converted(data, suffix, folder):
    (folder / "in.docx").write_bytes(data)
    profile = f"-env:UserInstallation={(folder / 'profile').as_uri()}"
    command = [
        "soffice",
        profile,
        "--headless",
        "--convert-to",
        suffix,
        "--outdir",
        folder / "out",
        folder / "in.docx",
    ]
    subprocess.run(command, check=True, capture_output=True, timeout=300)
    return (folder / "out" / f"in.{suffix}").read_bytes()


@needs_libreoffice
def test_libreoffice_prints_sheets_at_true_size_and_keeps_them_replaceable(rendered, opened, tmp_path):
    data = docx(
        para("One [Image: a pig] two"),
        COW,
        para(),
        HEN,
        para(BREAK),
        para("Three"),
        table(row(para("Four [ART: a dog]"))),
        para("Five"),
        section=f'{HEADED}{LETTER}<w:pgNumType w:start="5"/>',
        **HEADER,
    )
    output = rendered(data, notes=1)
    pages = list(pypdfium2.PdfDocument(converted(output, "pdf", tmp_path)))
    texts = [" ".join(page.get_textpage().get_text_range().split()) for page in pages]
    assert texts == ["Farm page 5 One two", "", "", "", "Farm page 9 Three Four", "", "Farm page 11 Five", ""]
    pixels_per_mm = 5
    for page in (page for page, text in zip(pages, texts, strict=True) if not text):
        ink = ImageOps.invert(page.render(pixels_per_mm * 25.4 / 72).to_pil().convert("L")).point(
            lambda v: 255 * (v > 127)
        )
        frame = [FRAME_MM, FRAME_MM, SIZE_MM[0] - FRAME_MM, SIZE_MM[1] - FRAME_MM]
        assert [edge / pixels_per_mm for edge in ink.getbbox()] == pytest.approx(frame, abs=0.45)

    resaved = converted(output, "docx", tmp_path)
    assert opened(resaved).figures == opened(data).figures
    assert outline(rendered(resaved, notes=1)) == outline(output)
    assert select(opened(resaved).write([], []), "//w:pgSz/@w:w") == ["12240"]


def test_a_placeholder_that_ends_inside_an_equation_stays(rendered):
    output = rendered(docx(para("[Tactile: y = ", "<m:oMath><m:r><m:t>x] + 1</m:t></m:r></m:oMath>")))
    assert outline(output) == ["[Tactile: y = ", "Sheet 0"]


def test_writing_leaves_the_open_manuscript_as_it_was(opened):
    manuscript = opened(docx(COW, para(shape("triangle"), picture())))
    art, inserts = manuscript.artwork(1), inserts_for(manuscript)
    assert manuscript.write(inserts, []) == manuscript.write(inserts, [])
    assert manuscript.artwork(1) == art
