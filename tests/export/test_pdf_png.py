import io
import sys

import numpy as np
import pypdf
import pypdfium2
import pytest
from PIL import Image
from scipy import ndimage

from tacbatch import export, sheets
from tacbatch.errors import MissingDependencyError
from tacbatch.sheets.dots import raised

DPI = 150


def black(image):
    return np.asarray(image.convert("L")) < 128


def pdf_ink(data, dpi=DPI):
    return black(pypdfium2.PdfDocument(data)[0].render(scale=dpi / 72).to_pil())


def strays(one, other):
    """Pixels of one picture that are more than a pixel from any of the other's."""
    height, width = np.minimum(one.shape, other.shape)
    return int((one[:height, :width] & ~ndimage.maximum_filter(other[:height, :width], 3)).sum())


@pytest.mark.parametrize("medium", ["swell", "tiger", "index"])
def test_pdf_png_and_svg_show_the_same_sheet(shop, medium):
    import cairosvg

    page = shop.render([shop.figure(medium)], docx=True, dpi=DPI)[1][-1].page
    drawn = cairosvg.svg2png(page.svg, dpi=DPI, background_color="white")
    svg, png, pdf = (
        black(Image.open(io.BytesIO(drawn))),
        black(Image.open(io.BytesIO(page.png))),
        pdf_ink(page.pdf),
    )
    assert svg.sum() > 10_000
    assert [strays(svg, png), strays(png, svg), strays(svg, pdf), strays(pdf, svg)] == [0, 0, 0, 0]


def test_png_is_bilevel_and_states_its_resolution(shop):
    image = Image.open(io.BytesIO(shop.render([shop.figure()], ["png"], dpi=200)[1][0].parts["png"]))
    assert (image.mode, image.size) == ("1", (2300, 2200))
    assert image.info["dpi"] == pytest.approx((200, 200), abs=0.02)


@pytest.mark.parametrize(("paper", "points"), [("11.5x11", (828, 792)), ("a4", (595.28, 841.89))])
def test_pdf_is_true_size_vector_and_black_alone(shop, paper, points):
    _, rendered = shop.render([shop.figure(paper=paper)] * 2)
    reader = pypdf.PdfReader(io.BytesIO(export.sheets_pdf(rendered, "Вода")), strict=True)
    assert len(reader.pages) == len(rendered)
    assert [item.title for item in reader.outline] == ["Figure 3.1", "Figure 3.2"]
    assert (reader.metadata.title, reader.viewer_preferences.print_scaling) == ("Вода", "/None")
    for page in reader.pages:
        assert tuple(page.mediabox[2:]) == pytest.approx(points, abs=0.01)
        assert not page["/Resources"]  # no font, image or colour space
        operations = page.get_contents().operations
        colours = {
            (name, *values) for values, name in operations if name.lower() in (b"g", b"rg", b"k", b"sc")
        }
        assert colours == {(b"g", 0), (b"G", 0)}


@pytest.mark.parametrize("medium", ["swell", "tiger"])
def test_every_pdf_passes_qpdf(shop, tool, tmp_path, medium):
    files = shop.files([shop.figure(medium)], two_sided=True)
    for data in [data for name, data in files.items() if name.endswith(".pdf")]:
        (tmp_path / "a.pdf").write_bytes(data)
        assert tool("qpdf", "qpdf", "--check", tmp_path / "a.pdf").returncode == 0
    (tmp_path / "a.pdf").write_bytes(files["book.pdf"][:-200])
    assert tool("qpdf", "qpdf", "--check", tmp_path / "a.pdf").returncode != 0


def test_each_tiger_dot_lies_within_one_square_of_the_grid(shop):
    figure, pixels = shop.figure("tiger"), 12
    ink = pdf_ink(shop.files([figure])["book.pdf"], 20 * pixels)[: 220 * pixels, : 230 * pixels]
    squares = ink.reshape(220, pixels, 230, pixels)
    assert not squares[:, [0, -1]].any() and not squares[..., [0, -1]].any()
    assert (squares.any(axis=(1, 3)) == raised(shop.stamped(figure[0]))).all()


@pytest.mark.parametrize(("medium", "dot", "pitch"), [("swell", 1.19, 2.29), ("tiger", 1.0, 2.54)])
def test_braille_takes_its_size_from_the_medium(shop, medium, dot, pitch):
    profile = sheets.load_profile(medium)
    sheet = sheets.Sheet(profile, runs=(sheets.Run("", "⠉", profile.cell_at(5, 10), "label"),))
    millimetre = 300 / 25.4
    ink = pdf_ink(shop.render([[sheet]])[1][0].page.pdf, 300)[1000:2000]
    blobs, count = ndimage.label(ink)
    (_, left), (_, right) = ndimage.center_of_mass(ink, blobs, [1, 2])
    assert count == 2 and (right - left) / millimetre == pytest.approx(pitch, abs=0.05)
    assert (2 * ink.sum() / np.pi) ** 0.5 / millimetre == pytest.approx(dot, abs=0.05)


def test_without_cairo_the_error_says_what_to_install(monkeypatch, tmp_path):
    (tmp_path / "cairocffi.py").write_text("raise OSError('no library called cairo-2 was found')")
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.delitem(sys.modules, "cairocffi", raising=False)
    with pytest.raises(MissingDependencyError, match="libcairo2"):
        export.require_renderer()
