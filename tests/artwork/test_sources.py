import io
import shutil
import struct
import subprocess
import sys

import cairosvg
import numpy as np
import pytest
from PIL import Image

from tacbatch import artwork
from tacbatch.artwork.picture import open_picture
from tacbatch.errors import BrokenArt, InputError
from tacbatch.figure import EMF, PDF, SVG, WMF, Artwork


def marked():
    """Wide white paper with a black block in its top left quarter."""
    image = Image.new("L", (80, 40), 255)
    image.paste(0, (0, 0, 40, 20))
    return image


def saved(image, kind="PNG", **options):
    data = io.BytesIO()
    image.save(data, kind, **options)
    return data.getvalue()


def quarters(panel):
    shown = Image.open(io.BytesIO(artwork.preview(panel, 80))).convert("L")
    return shown.size, (np.array(shown.resize((2, 2), Image.Resampling.BOX)) < 128).ravel().nonzero()[
        0
    ].tolist()


def turned_by_exif():
    exif = Image.Exif()
    exif[0x0112] = 6
    return saved(marked().rotate(90, expand=True), "JPEG", exif=exif)


@pytest.mark.parametrize(
    "data",
    [
        saved(marked().convert("CMYK"), "JPEG"),
        saved(Image.merge("LA", [Image.new("L", (80, 40)), marked().point(lambda v: 255 - v)])),
        saved(Image.fromarray(np.array(marked(), np.uint16) * 240 + 4000)),
        saved(marked().convert("1"), "TIFF"),
        turned_by_exif(),
    ],
    ids=["cmyk", "transparent", "16-bit", "1-bit", "exif"],
)
def test_every_kind_of_raster_looks_as_printed(data):
    assert quarters(Artwork("image/png", data)) == ((80, 40), [0])


@pytest.mark.parametrize(
    ("placing", "expected"),
    [
        ({"rotation": 90}, ((40, 80), [1])),
        ({"flip": (True, True)}, ((80, 40), [3])),
        ({"crop": (0, 0, 0.5, 0)}, ((40, 40), [0, 1])),
    ],
)
def test_words_crop_flip_and_rotation_apply(placing, expected):
    assert quarters(Artwork("image/png", saved(marked()), **placing)) == expected


def svg(body):
    spaces = 'xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink"'
    return f'<svg {spaces} viewBox="0 0 200 100">{body}</svg>'.encode()


LABELLED = svg(
    '<rect x="10" y="10" width="110" height="80" fill="none" stroke="black"/>'
    '<text x="130" y="30" font-size="10">Il0O H<tspan font-size="7" dy="2">2</tspan></text>'
)


@pytest.mark.parametrize(
    "panel",
    [Artwork(SVG, LABELLED), Artwork(PDF, cairosvg.svg2pdf(LABELLED, output_width=400, output_height=200))],
    ids=["svg", "pdf"],
)
def test_vector_art_keeps_its_exact_text(trace, panel):
    traced = trace(panel)
    assert [label.text for label in traced.drawing.labels] == ["Il0O H₂"]
    assert len(traced.drawing.lines) == 1 and not traced.doubts


def test_exact_text_turns_with_its_picture():
    picture = open_picture(Artwork(SVG, LABELLED, rotation=90))
    assert picture.words[0].centre[1] > 0.7 * picture.rgb.shape[0]


def test_an_svg_link_is_not_followed_and_is_a_doubt(trace, tmp_path):
    (linked := tmp_path / "block.png").write_bytes(saved(marked()))
    body = '<circle cx="50" cy="50" r="40" fill="none" stroke="black"/>'
    body += f'<image x="110" width="80" height="40" xlink:href="{linked.as_uri()}"/>'
    traced = trace(Artwork(SVG, svg(body)))
    assert not traced.drawing.areas and "links to another file" in traced.doubts


def metafile():
    """A WMF of one triangle."""
    records = (
        struct.pack("<IHhh", 5, 0x020C, 1000, 1000)
        + struct.pack("<IHh8h", 12, 0x0325, 4, 100, 900, 900, 900, 500, 100, 100, 900)
        + struct.pack("<IH", 3, 0)
    )
    return struct.pack("<HHHIHIH", 1, 9, 0x300, 9 + len(records) // 2, 0, 12, 0) + records


@pytest.mark.skipif(not shutil.which("soffice"), reason="needs LibreOffice")
def test_a_metafile_is_drawn_through_libreoffice(trace):
    (line,) = trace(Artwork(WMF, metafile())).drawing.lines
    assert len(line.points) == 4


def test_without_libreoffice_the_figure_says_what_to_install(monkeypatch):
    monkeypatch.setattr(shutil, "which", lambda *args, **options: None)
    with pytest.raises(BrokenArt, match="needs LibreOffice"):
        artwork.preview(Artwork(WMF, metafile() + b"\0\0"), 100)


@pytest.mark.parametrize("media_type", ["image/png", SVG, PDF, EMF])
@pytest.mark.parametrize("data", [b"", b"not a picture", saved(marked())[:60]])
def test_damaged_art_is_broken_art(media_type, data):
    with pytest.raises(BrokenArt):
        artwork.trace([Artwork(media_type, data)], "", None)


def test_too_many_pixels_are_refused():
    with pytest.raises(BrokenArt, match="80 million pixels"):
        artwork.preview(Artwork("image/png", saved(Image.new("1", (9000, 9000)))), 100)


def test_a_missing_file_is_an_input_error(tmp_path):
    with pytest.raises(InputError, match=r"absent\.png"):
        artwork.load_artwork(tmp_path / "absent.png")


def test_importing_the_package_loads_no_image_library():
    check = "import sys, tacbatch.artwork; sys.exit(bool({'cv2', 'scipy', 'onnxruntime'} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", check]).returncode == 0
