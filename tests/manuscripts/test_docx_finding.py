import gzip

import pytest

from tacbatch.errors import BrokenArt
from tacbatch.figure import CHART, DOCX, EMF, SVG, WMF
from tests.manuscripts.word_files import (
    COLOURS,
    NS,
    TRACK,
    XMLNS,
    cell,
    control,
    deleted,
    docx,
    drawing,
    field,
    group,
    inserted,
    para,
    pic,
    picture,
    png,
    row,
    run,
    running_text,
    shape,
    simple_field,
    table,
    unzipped,
    vml_box,
    wsp,
)

PROSE = para("Cows eat grass, and they give milk to their calves and to us, twice on every day.")
SEQ = r" SEQ Figure \* ARABIC "
SUBSCRIPT, SUPERSCRIPT = (f'<w:vertAlign w:val="{script}"/>' for script in ("subscript", "superscript"))


@pytest.fixture
def found(opened):
    """Each figure as its label, caption and the colours of its panels."""

    def summarise(*blocks, **options):
        manuscript = opened(docx(*blocks, **options))
        names = {png(colour): colour for colour in COLOURS}
        return [
            (
                figure.label,
                figure.caption,
                *(names.get(art.data, art.media_type) for art in manuscript.artwork(index)),
            )
            for index, figure in enumerate(manuscript.figures)
        ]

    return summarise


def test_seq_numbers_are_used_where_stored_and_counted_where_not(found):
    assert found(
        para("Figure ", simple_field(SEQ), ": A cow"),
        para("Figure ", field(SEQ, "7"), " a hen"),
        para("Figure ", field(SEQ), ". A pig"),
        para("Table ", field(" SEQ Table "), ". Animals", style="Caption"),
        para("Figure ", simple_field(r"SEQ Figure \r 4 \* ROMAN"), ": A dog"),
    ) == [("1", "A cow"), ("7", "a hen"), ("8", "A pig"), ("IV", "A dog")]


def test_chapter_numbers_and_foreign_labels(found, opened):
    def chapter_label(chapter=None, number=None):
        hyphen = "<w:r><w:noBreakHyphen/></w:r>"
        return field(r" STYLEREF 1 \s ", chapter) + hyphen + field(rf"{SEQ}\s 1 ", number)

    heading = para("Animals", style="Heading1")
    assert found(
        heading,
        para("Figure ", chapter_label("3", "1"), " A cow"),
        heading,
        para("Figure ", chapter_label(), " A hen"),
    ) == [
        ("3-1", "A cow"),
        ("2-1", "A hen"),
    ]
    [german] = opened(docx(para("Abbildung ", field(" SEQ Abbildung ", "2"), ": Kuh", style="a7"))).figures
    assert (german.label_word, german.label, german.caption) == ("Abbildung", "2", "Kuh")
    assert found(para(picture()), para("Kuva ", field(" SEQ Kuva ", "2"), ". Lehmä", style="a7")) == [
        ("2", "Lehmä", "red")
    ]


def test_a_label_that_is_a_list_number(found):
    level = '<w:lvl w:ilvl="0"><w:numFmt w:val="decimal"/><w:lvlText w:val="Fig. %1."/></w:lvl>'
    numbering = (
        f'<w:numbering {XMLNS}><w:abstractNum w:abstractNumId="4">{level}</w:abstractNum>'
        '<w:num w:numId="2"><w:abstractNumId w:val="4"/></w:num></w:numbering>'
    )
    listed = '<w:numPr><w:ilvl w:val="0"/><w:numId w:val="2"/></w:numPr>'
    assert found(
        para(picture()),
        para("A cow", properties=listed),
        para(picture("blue")),
        para("A hen", properties=listed),
        parts={"numbering.xml": numbering},
        links={"n": ("numbering", "numbering.xml")},
    ) == [("1", "A cow", "red"), ("2", "A hen", "blue")]


@pytest.mark.parametrize(
    "box",
    [
        shape(content=para("Figure 1: A cow")),
        shape(content=para("Figure 1: A cow"), legacy=False),
        f"<w:r>{vml_box(para('Figure 1: A cow'))}</w:r>",
    ],
    ids=["stored twice", "stored once", "legacy only"],
)
def test_a_floating_picture_with_its_caption_in_a_text_box(found, box):
    assert found(PROSE, para(box, picture(at=(0, 0)), "Cows graze."), PROSE) == [("1", "A cow", "red")]


def test_text_boxes_in_one_paragraph_go_to_the_pictures_above_them(found):
    boxes = [
        shape(content=para(text), at=(x, 46)) for text, x in (("Figure 1: A cow", 0), ("Figure 2: A hen", 80))
    ]
    assert found(para(*boxes, picture("blue", at=(80, 0)), picture("red", at=(0, 0)))) == [
        ("1", "A cow", "red"),
        ("2", "A hen", "blue"),
    ]


def test_a_picture_grouped_with_its_caption(found):
    assert found(para(group(pic(), wsp(content=para("Figure 1: A cow"))))) == [("1", "A cow", "red")]


def test_tracked_changes_are_read_as_accepted(opened):
    gone = f'<w:tr><w:trPr><w:del w:id="1" {TRACK}/></w:trPr>{cell(para("Figure 3: A pig"))}</w:tr>'
    joined = f'<w:rPr><w:del w:id="2" {TRACK}/></w:rPr>'
    manuscript = opened(
        docx(
            para("Figure 1: A ", deleted("cow"), inserted(run("horse"))),
            para(deleted("Figure 2: A hen"), f'<w:del w:id="3" {TRACK}>{picture()}</w:del>', style="Caption"),
            table(gone),
            para(f'<w:moveFrom w:id="4" {TRACK}>{run("Figure 4: A dog")}</w:moveFrom>'),
            para(f'<w:moveTo w:id="5" {TRACK}>{run("Figure 4: A dog")}</w:moveTo>', properties=joined),
            para("and its lead"),
        )
    )
    assert [figure.caption for figure in manuscript.figures] == ["A horse", "A dog and its lead"]
    assert "tracked changes" in manuscript.warnings[0]


CAPTION = ("Figure ", simple_field(SEQ, "7"), " A ", inserted(run("spotted ")), "cow")


@pytest.mark.parametrize(
    "block",
    [
        control(para(*CAPTION)),
        para(control(run("Figure ")), *CAPTION[1:]),
        control(table(row(para(*CAPTION)))),
        table(control(row(para(*CAPTION)))),
        table(f"<w:tr>{control(cell(para(*CAPTION)))}</w:tr>"),
        table(row(control(para(*CAPTION)))),
    ],
    ids=["paragraph", "run", "table", "row", "cell", "cell content"],
)
@pytest.mark.parametrize("strict", [False, True])
def test_content_controls(found, block, strict):
    assert found(para(picture()), block, strict=strict) == [("7", "A spotted cow", "red")]


def test_callouts_join_a_list_of_captions_and_orphans_are_reported(opened):
    manuscript = opened(
        docx(
            para("<<FIGURE 2.3>>"),
            para("Hens lay. [Insert Fig. 2-1 here: a brown hen] They also cluck."),
            para("[Insert Figure 2.9 here]"),
            para("List of Figures", style="Heading1"),
            para("Figure 2.1 A hen"),
            para("Figure 2.2 A pig"),
            para("Figure 2.3 A cow"),
        )
    )
    assert [(f.kind, f.label, f.caption, f.request) for f in manuscript.figures] == [
        ("caption", "2.3", "A cow", None),
        ("caption", "2.1", "A hen", "a brown hen"),
        ("placeholder", "2.9", "", None),
        ("caption", "2.2", "A pig", None),
    ]
    assert "no caption" in manuscript.figures[2].doubts[0]
    assert ["Figure 2.9" in manuscript.warnings[0], "Figure 2.2" in manuscript.warnings[1]] == [True, True]


def test_chapters_that_repeat_a_number_each_keep_their_caption(found):
    flag = para("[Insert Figure 1 here]")
    assert found(flag, PROSE, para("Figure 1: A cow"), PROSE, flag, PROSE, para("Figure 1: A hen")) == [
        ("1", "A cow"),
        ("1", "A hen"),
    ]


def test_legends_are_joined_to_plates_at_the_end(found):
    assert found(
        para("[Figure 1 about here]"),
        PROSE,
        para("Figure 1. A cow in a field."),
        para("Plates", style="Heading1"),
        para("Figure 1"),
        para(picture()),
    ) == [("1", "A cow in a field.", "red")]


def test_a_placeholder_stands_in_for_the_art_of_the_caption_under_it(opened):
    blocks = (
        para("[Tactile: a spotted cow]"),
        para("Figure 1. Cows"),
        para("[Tactile: a hen]"),
        para("Figure 2. A pig"),
    )
    assert [(f.caption, f.request) for f in opened(docx(*blocks)).figures] == [
        ("Cows", "a spotted cow"),
        ("a hen", None),
        ("A pig", None),
    ]


def test_what_only_looks_like_a_caption(found):
    assert (
        found(
            para("Figure 1: A cow\t4"),
            para("Figure 1: A cow ........ 4"),
            para("Figure 1: A cow", style="TableofFigures"),
            para(field(r' TOC \h \c "Figure" ', "Figure 1: A cow")),
            para("Figure 1 shows a cow."),
            para(field(" REF _Ref1 ", "Figure 1"), ". That is a cow."),
            para("Table 1: Cows", style="Caption"),
            para("Cows by breed", style="TableCaption"),
            para("Figure 1: © Getty Images"),
            para("Picture credits", style="Heading1"),
            para("Figure 1: Anna Smith"),
        )
        == []
    )


def test_a_typed_list_of_figures_adds_nothing(found):
    assert found(
        para("List of figures"), para("Figure 1: Cow"), PROSE, para(picture()), para("Figure 1: A cow")
    ) == [("1", "A cow", "red")]


def test_captions_above_and_below_keep_their_own_pictures(found):
    cow, hen, red, blue = (
        para("Figure 1: A cow"),
        para("Figure 2: A hen"),
        para(picture()),
        para(picture("blue")),
    )
    expected = [("1", "A cow", "red"), ("2", "A hen", "blue")]
    assert (
        found(cow, red, hen, blue)
        == found(red, cow, blue, hen)
        == found(red, cow, PROSE, hen, blue)
        == expected
    )
    assert found(cow, red, para(), para("Source: NASA"), hen, para(), blue) == expected
    assert found(cow, blue, hen) == [("1", "A cow"), ("2", "A hen", "blue")]


def test_figures_side_by_side(found):
    cow, hen, red, blue = (
        para("Figure 1: A cow"),
        para("Figure 2: A hen"),
        para(picture()),
        para(picture("blue")),
    )
    expected = [("1", "A cow", "red"), ("2", "A hen", "blue")]
    assert found(table(row(red, blue), row(cow, hen))) == expected
    assert found(table(row(cow, hen), row(red, blue))) == expected
    assert found(table(row(red, cow), row(blue, hen))) == expected
    assert found(table(row(red + cow, blue + hen))) == expected
    assert found(para(picture(), picture("blue")), para("Figure 1: A cow\t\tFigure 2: A hen")) == expected


def test_panels_under_one_caption(found):
    panels = table(row(para(picture()), para(picture("blue"))), row(para("(a) Before"), para("(b) After")))
    assert found(PROSE, panels, para("Figure 1: A cow")) == [("1", "A cow", "red", "blue")]


@pytest.mark.parametrize(
    "blocks",
    [
        [para(picture(), "\nFigure 1: A cow")],
        [para("Figure 1"), para("A cow"), para(picture())],
        [para("Figure 1\nA cow"), para(picture())],
        [para(picture()), para("Figure 1: A", style="Caption"), para("cow", style="Caption")],
        [para(picture()), para("Figure 1 ", run("hidden ", "<w:vanish/>"), "A cow")],
        [para(picture(at=(0, 0))), *[para()] * 9, para("Figure 1: A cow")],
        [para(picture()), para("Photo by A. Smith"), para("Figure 1: A cow")],
    ],
)
def test_ways_of_laying_out_one_figure(found, blocks):
    assert found(PROSE, *blocks, PROSE) == [("1", "A cow", "red")]


def test_unnumbered_captions_need_their_style(found):
    assert found(para(picture()), para("A cow", style="a7"), para(picture("blue")), para("A hen")) == [
        (None, "A cow", "red"),
        (None, "", "blue"),
    ]
    assert found(para("Cows by breed", style="Caption"), table(row(para("Jersey")))) == []


def test_far_art_is_a_doubt(opened):
    [figure] = opened(docx(para(picture(at=(0, 0)), "Cows graze."), PROSE, para("Figure 1: A cow"))).figures
    assert figure.art == "raster"
    assert "next to the caption" in figure.doubts[0]


def test_scripts_symbols_and_maths_stay_in_the_text(opened):
    def maths(xml):
        return f"<m:oMath>{xml}</m:oMath>".replace("{", "<m:r><m:t>").replace("}", "</m:t></m:r>")

    manuscript = opened(
        docx(
            para(
                "Figure 1: H",
                run("2", SUBSCRIPT),
                "O at 5",
                '<w:r><w:sym w:font="Symbol" w:char="F0B0"/></w:r>',
            ),
            para("Figure 2: 5 ", run("W", '<w:rFonts w:ascii="Symbol"/>')),
            para("Figure 3: ", maths("{y=}<m:sSup><m:e>{x}</m:e><m:sup>{2}</m:sup></m:sSup>")),
            para("Figure 4: ", maths("{2}<m:f><m:num>{1}</m:num><m:den>{x+1}</m:den></m:f>")),
            para("[Tactile: y = x", run("2", SUPERSCRIPT), "]"),
            para("Figure 5: ", maths("<m:nary><m:sub>{0}</m:sub><m:e>{x}</m:e></m:nary>")),
            para("Figure 6: a ", '<w:r><w:sym w:font="Wingdings" w:char="F04A"/></w:r>'),
            para("Figure 7: a ", '<w:r><w:object><o:OLEObject ProgID="Equation.DSMT4"/></w:object></w:r>'),
        )
    )
    assert [(figure.caption, bool(figure.doubts)) for figure in manuscript.figures] == [
        ("H₂O at 5°", False),
        ("5 Ω", False),
        ("y=x²", False),
        ("2 1/(x+1)", False),
        ("y = x²", False),
        ("∫₀ x", True),
        ("a \ufffd", True),
        ("a \ufffd", True),
    ]


def test_placeholders_split_over_runs_hidden_or_in_boxes(found):
    assert found(
        para(
            "See [",
            run("Tac", "<w:b/>"),
            '<w:proofErr w:type="spellEnd"/>',
            "tile: a ",
            inserted(run("cow")),
            "].",
        ),
        para(run("[Tactile: a hen]", "<w:vanish/>")),
        para(shape(content=para("[Image: a pig]"))),
        para(picture()),
        para("Figure 1: A dog [Photo: A. Smith]"),
    ) == [(None, "a cow"), (None, "a hen"), (None, "a pig"), ("1", "A dog [Photo: A. Smith]", "red")]


def test_decoration_is_logged_and_is_no_figure(opened):
    marked = (
        '<a:extLst><a:ext uri="x"><d:decorative '
        'xmlns:d="http://schemas.microsoft.com/office/drawing/2017/decorative" '
        'val="1"/></a:ext></a:extLst>'
    )
    manuscript = opened(
        docx(
            para(picture(extension=marked)),
            para(picture(alt="School logo")),
            para("Press ", picture(size=(5, 5))),
            para(picture(size=(150, 1))),
            para(shape(content=PROSE)),
            PROSE,
            para(picture("blue", alt="A cow")),
            para(picture("green", alt="C:\\art\\cow 2.png")),
        )
    )
    assert [(figure.kind, figure.alt) for figure in manuscript.figures] == [
        ("picture", "A cow"),
        ("picture", None),
    ]
    assert "School logo" in manuscript.warnings[0]


def test_a_typed_description_becomes_the_alt_text(opened):
    [figure] = opened(
        docx(para("Figure 1 — A cow"), para("Alt text: It has spots."), para("Caption: Figure 1 — Moo"))
    ).figures
    assert (figure.caption, figure.alt) == ("A cow", "It has spots.")


def test_a_picture_keeps_its_crop_turn_and_size(opened):
    shown = picture(crop='l="25000" b="10%"', turn='rot="5400000" flipH="1"')
    [art] = opened(docx(para(shown))).artwork(0)
    assert (art.size_mm, art.crop, art.rotation, art.flip) == ((60, 45), (0.25, 0, 0, 0.1), 90, (True, False))


def test_each_kind_of_art(opened):
    svg = '<a:extLst><a:ext uri="x"><s:svgBlip xmlns:s="urn:s" r:embed="svg"/></a:ext></a:extLst></a:blip>'
    emf = bytes(40) + b" EMF"
    vml = (
        '<w:r><w:pict><v:shape style="width:2in;height:72pt">'
        '<v:imagedata r:id="wmf" cropleft="32768f"/></v:shape></w:pict></w:r>'
    )
    chart = drawing(NS["c"], '<c:chart r:id="chart"/>')
    manuscript = opened(
        docx(
            para(picture().replace('"red"/>', f'"red">{svg}')),
            para(picture("emz")),
            para(vml),
            para(f"<w:r>{chart}</w:r>"),
            parts={
                "media/a.svg": "<svg/>",
                "media/a.emz": gzip.compress(emf),
                "media/a.wmf": b"w",
                "charts/c.xml": f"<c:chartSpace {XMLNS}/>",
            },
            links={
                "svg": ("image", "media/a.svg"),
                "emz": ("image", "/word/media/a.emz"),
                "wmf": ("image", "media/a.wmf"),
                "chart": ("chart", "charts/c.xml"),
            },
            strict=True,
        )
    )
    arts = [art for index in range(4) for art in manuscript.artwork(index)]
    assert [figure.art for figure in manuscript.figures] == ["vector", "vector", "vector", "chart"]
    assert [art.media_type for art in arts] == [SVG, EMF, WMF, CHART]
    assert (arts[1].data, arts[2].size_mm, arts[2].crop[0]) == (emf, pytest.approx((50.8, 25.4)), 0.5)
    assert NS["c"].encode() in arts[3].data


def test_shapes_come_as_a_document_that_holds_only_them(opened):
    drawn = group(wsp("triangle"), wsp(content=para("Roof")), wsp(content=para("Figure 1: A house")))
    manuscript = opened(docx(PROSE, para(drawn), links={"t": ("attachedTemplate", "file:///missing.dotx")}))
    [art] = manuscript.artwork(0)
    assert (manuscript.figures[0].art, art.media_type, running_text(art.data)) == ("shapes", DOCX, ["Roof"])
    assert not any("media" in name or b"missing.dotx" in part for name, part in unzipped(art.data).items())


def test_marks_over_a_picture_stay_with_it(opened):
    manuscript = opened(
        docx(para(shape(content=para("Udder"), at=(5, 5)), picture()), para("Figure 1: A cow"))
    )
    [figure], [art] = manuscript.figures, manuscript.artwork(0)
    assert (figure.art, running_text(art.data), len(figure.doubts)) == ("raster", ["Udder"], 1)
    assert unzipped(art.data)["word/media/red.png"] == png()


def test_the_art_hash_follows_the_art_alone(opened):
    def art_hash(*blocks):
        return opened(docx(*blocks)).figures[0].art_hash

    plain = art_hash(para(picture()))
    assert plain == art_hash(
        PROSE, para(picture(size=(30, 20), alt="Cow", at=(4, 4))), para("Figure 1: A cow")
    )
    assert len({plain, art_hash(para(picture("blue"))), art_hash(para(picture(crop='l="9"')))}) == 3
    houses = [art_hash(para(group(wsp(roof), wsp(), wsp()))) for roof in ("triangle", "triangle", "ellipse")]
    assert houses[0] == houses[1] != houses[2]


@pytest.mark.parametrize(
    ("shown", "cause"),
    [
        (picture("junk"), "damaged"),
        (picture("gone"), "missing"),
        (picture("unknown"), "missing"),
        (picture("linked", attribute="r:link"), "never followed"),
        (picture("huge"), "pixels"),
    ],
)
def test_one_broken_picture_fails_alone(opened, tmp_path, monkeypatch, shown, cause):
    monkeypatch.setattr("tacbatch.manuscripts.limits.PIXELS", 5000)
    (tmp_path / "outside.png").write_bytes(png())
    links = {name: ("image", f"media/{name}.png") for name in ("junk", "gone", "huge")}
    manuscript = opened(
        docx(
            para(shown),
            para(picture("blue")),
            parts={"media/junk.png": b"junk", "media/huge.png": png(size=(100, 100))},
            links=links | {"linked": ("image", (tmp_path / "outside.png").as_uri())},
        )
    )
    with pytest.raises(BrokenArt, match=cause):
        manuscript.artwork(0)
    assert manuscript.artwork(1)[0].data == png("blue")


def test_the_art_hash_does_not_depend_on_how_a_shapes_text_is_split(opened):
    whole, split, other = (
        opened(docx(para(group(wsp("triangle", para(*runs)), wsp(), wsp())))).figures[0].art_hash
        for runs in (["Roof"], ["Ro", "of"], ["Wall"])
    )
    assert whole == split != other


def test_a_picture_that_ends_a_caption_belongs_to_the_next_one(found):
    assert found(
        para(picture()),
        para("Figure 1: A cow\n", picture("blue")),
        para("Figure 2: A hen\n", picture("green")),
        para("Figure 3: A pig"),
    ) == [("1", "A cow", "red"), ("2", "A hen", "blue"), ("3", "A pig", "green")]


def test_a_bare_label_under_its_picture_does_not_take_the_next_line(found):
    assert found(para(picture()), para("Рис. 1"), para("Выводы")) == [("1", "", "red")]


def test_a_centred_italic_line_under_a_picture_is_a_doubtful_caption(opened):
    def line(text):
        return para(run(text, "<w:i/>"), properties='<w:jc w:val="center"/>')

    figures = opened(
        docx(para(picture()), line("A cow"), para(picture("blue")), line("Photo: A. Smith"))
    ).figures
    assert [(f.kind, f.caption, len(f.doubts)) for f in figures] == [
        ("caption", "A cow", 1),
        ("picture", "", 0),
    ]


def test_styled_panel_captions_are_not_figures(found):
    panels = [
        para(picture()),
        para("(a) Before", style="Caption"),
        para(picture("blue")),
        para("(b) After", style="Caption"),
    ]
    assert found(*panels, para("Figure 1: A cow")) == [("1", "A cow", "red", "blue")]


def test_the_word_credits_does_not_hide_later_captions(found):
    assert found(para("Credits"), *[PROSE] * 4, para("Figure 1: A cow")) == [("1", "A cow")]
