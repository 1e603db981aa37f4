"""Index jobs and the Braille29 variant for Tiger."""

import io
import os
import re
from dataclasses import replace

import numpy as np
import pypdf
import pytest
import shapely
from lxml import etree

from tacbatch import export, sheets
from tacbatch.braille import from_ascii, get_code
from tacbatch.errors import InputError
from tacbatch.export.index import reach, write_index
from tacbatch.sheets.dots import raised

FILTERS = "/usr/lib/cups/filter"
PAGE_SIZES = {"11.5x11": "115x110", "letter": "Letter", "a4": "A4", "a3": "A3", "11x17": "110x170"}
EIGHT_DOT_BITS = np.array([[1, 8], [2, 16], [4, 32], [64, 128]])


@pytest.fixture(scope="module")
def cups(tool, tmp_path_factory):
    folder = tmp_path_factory.mktemp("ppd")
    tool("cups-ppdc", "ppdc", "-d", folder, "/usr/share/cups/drv/indexv4.drv")

    def run(name, paper, text):
        options = f"PageSize={PAGE_SIZES[paper]} GraphicDotDistance=200 LibLouis=en-ueb-g2.ctb LibLouis2=None"
        environment = {**os.environ, "PPD": str(folder / "ibasicd4.ppd"), "LC_ALL": "C.UTF-8"}
        arguments = (f"{FILTERS}/{name}", 1, "user", "title", 1, options)
        return tool("cups-filters", *arguments, input=text.encode(), env=environment).stdout

    return run


def split_job(job):
    header, _, body = job.partition(b"\x1b\x07")
    return header, body


def dots_of(job, shape):
    dots = np.zeros((shape[0] + 4, shape[1]), bool)
    for band, line in enumerate(split_job(job)[1].removesuffix(b"\x1b\x06\x1a").split(b"\r\n")):
        for column, byte in enumerate(line):
            dots[4 * band : 4 * band + 4, column] = [(byte - 0x40) >> bit & 1 for bit in range(4)]
    return dots[: shape[0]]


def test_a_known_job_byte_for_byte():
    dots = np.zeros((12, 6), bool)
    dots[0, 0] = dots[:4, 2:4] = dots[11, 0] = dots[11, 3] = True
    assert write_index(dots, sheets.load_profile("index")) == (
        b"\x1bDTM0,BI0,FO0,MI1,DP1,TD0,GD0,PN0,CH47,LP27,LS50,BT0;\x1b\x07A@OO\r\n\r\nH@@H\r\n\x1b\x06\x1a"
    )


def test_a_sheets_body_is_what_the_cups_filter_sends(shop, cups):
    figure = shop.figure("index")
    dots = raised(shop.stamped(figure[0]))[:132, :140]
    cells = (dots.reshape(33, 4, 70, 2) * EIGHT_DOT_BITS[:, None]).sum(axis=(1, 3))
    picture = (
        "\n".join("".join(chr(0x2800 + cell) for cell in row).rstrip("⠀") for row in cells).rstrip() + "\n"
    )
    job = shop.render([figure])[1][0].parts["index"]
    assert split_job(job)[1] == split_job(cups("imageubrltoindexv4", "11.5x11", picture))[1]


@pytest.mark.parametrize("paper", PAGE_SIZES)
def test_the_header_is_what_the_cups_filter_sends(cups, paper):
    header, _ = split_job(write_index(np.ones((1, 1), bool), sheets.load_profile("index", paper)))
    assert header == cups("textbrftoindexv4", paper, "A\n").partition(b";")[0] + b";"


@pytest.mark.parametrize(
    ("paper", "dots"), [("11.5x11", (140, 132)), ("letter", (102, 132)), ("a4", (98, 140))]
)
def test_the_embossers_reach(paper, dots):
    left, top, right, bottom = reach(sheets.load_profile("index", paper))
    assert ((right - left) / 2, (bottom - top) / 2) == dots


@pytest.mark.parametrize("paper", sheets.papers())
def test_every_papers_layout_is_within_that_reach(paper):
    profile = sheets.load_profile("index", paper)
    assert shapely.box(*reach(profile)).contains(shapely.box(*profile.lines_box(0, profile.lines - 1)))


def test_the_drawing_lands_where_the_proof_shows_it(shop):
    """Margins are blank dots in the graphic, and the embosser is told to add none."""
    figure = shop.figure("index")
    proof = raised(shop.stamped(figure[0]))
    job = shop.render([figure])[1][0].parts["index"]
    assert job.startswith(b"\x1bDTM0,BI0,FO0,")
    assert proof.sum() > 500 and (dots_of(job, proof.shape) == proof).all()


@pytest.mark.parametrize(("medium", "change"), [("index", "grid"), ("tiger", "braille")])
def test_a_users_profile_that_the_embosser_cannot_follow_is_refused(medium, change):
    profile = sheets.load_profile(medium)
    odd = {"grid": replace(profile.medium.grid, pitch=1.9), "braille": sheets.load_profile().medium.braille}
    profile = replace(profile, medium=replace(profile.medium, **{change: odd[change]}))
    with pytest.raises(InputError, match=rf"\[{change}\]"):
        export.Settings(profile, get_code())


def test_braille29_text_stands_for_every_run_at_29_points_on_the_grid(shop):
    figure = shop.figure("tiger")
    files, runs = shop.files([figure]), shop.stamped(figure[0]).runs
    svg = etree.fromstring(
        next(data for name, data in files.items() if re.match(r"braille29/0001.*svg", name))
    )
    texts = svg.findall(".//{*}text")
    assert [from_ascii(text.text) for text in texts] == [run.cells for run in runs]
    for text in texts:
        assert text.get("font-family") == "Braille29"
        assert float(text.get("font-size")) * 72 / 25.4 == pytest.approx(29)
        dot_1 = np.array([float(text.get("x")) + 1.92, float(text.get("y")) - 5.59])
        assert dot_1 / 1.27 % 1 == pytest.approx([0.5, 0.5], abs=0.01)

    page = pypdf.PdfReader(io.BytesIO(files["braille29/book.pdf"])).pages[0]
    shown = [values[0] for values, name in page.get_contents().operations if name == b"Tj"]
    assert [from_ascii(text.original_bytes.decode()) for text in shown] == [run.cells for run in runs]
    assert "/FontFile2" not in page["/Resources"]["/Font"]["/Braille29"]["/FontDescriptor"]
