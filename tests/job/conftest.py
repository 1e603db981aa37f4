import io

import pytest
from PIL import Image, ImageDraw

import tacbatch


@pytest.fixture
def render(tmp_path):
    """Renders one manuscript into the test's folder, and returns its result."""
    return lambda path, **options: tacbatch.render(path, tmp_path / "out", **{"jobs": 1, **options}).books[0]


@pytest.fixture
def line_art():
    """Makes a PNG of a house, whose roof is as high as asked."""

    def draw(roof=60):
        image = Image.new("L", (600, 500), 255)
        pen = ImageDraw.Draw(image)
        pen.line([(100, 220), (300, roof), (500, 220), (500, 450), (100, 450), (100, 220), (500, 220)], 0, 4)
        saved = io.BytesIO()
        image.save(saved, "PNG")
        return saved.getvalue()

    return draw


@pytest.fixture
def edit():
    """Adds a line to an empty part of a figure's sheet, as a transcriber would, and returns the new bytes."""

    def add_line(result, figure=0, line="M40 230H100"):
        path = result.folder / result.figures[figure].sheets[-1]
        added = f'<path d="{line}" fill="none" stroke="#000" stroke-width="1.2"/></g>'
        before, _, after = path.read_text("utf-8").partition('<g id="leads"')
        path.write_text(before.rstrip().removesuffix("</g>") + added + '<g id="leads"' + after, "utf-8")
        return path, path.read_bytes()

    return add_line


@pytest.fixture
def contents():
    def read(folder):
        files = (path for path in folder.rglob("*") if path.is_file())
        return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}

    return read
