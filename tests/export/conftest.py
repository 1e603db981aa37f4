import shutil
import subprocess
from functools import cache

import pytest

from tacbatch import export, sheets
from tacbatch.braille import get_code
from tacbatch.drawing.model import Area, Arrow, Drawing, Graphic, KeyEntry, Label, Line, Point

CAPTION = "The water\u00a0\u00a0cycle, with H₂O rising from the lake as the Sun warms it."
LAKE = ((0, 55), (80, 55), (80, 90), (0, 90), (0, 55))
SCENE = Drawing(
    lines=(Line(LAKE), Line(((100, 90), (125, 40), (150, 90))), Line(((70, 0), (150, 0)), dashed=True)),
    areas=(Area(LAKE),),
    points=(Point((10, 10), "ring"),),
    arrows=(Arrow(Line(((40, 45), (40, 10)))),),
    labels=(Label("hill", (125, 40), side="above"),),
    key=(KeyEntry("texture", 0, "water"),),
    exact=True,
)


class Shop:
    """Runs a small book through the export, as a job does."""

    @staticmethod
    @cache
    def figure(
        medium="swell", paper="11.5x11", caption=CAPTION, notes=("The clouds are left out.",), code="ueb1"
    ):
        profile = sheets.load_profile(medium, paper)
        return sheets.compose(
            Graphic((lambda room: SCENE,), notes), None, caption, profile, get_code(code)
        ).sheets

    @staticmethod
    def render(figures, formats=(), code="ueb1", first_page=1, two_sided=False, docx=False, dpi=300):
        """`figures` holds each one's sheets. All come from print page 655."""
        settings = export.Settings(figures[0][0].profile, get_code(code), tuple(formats), dpi)
        entries = [
            export.Entry(str(at), f"Figure 3.{at + 1}", "655", tuple(sheet.kind for sheet in figure))
            for at, figure in enumerate(figures)
        ]
        return settings, [
            export.render_sheet(figures[int(place.figure)][place.sheet], place, settings, "alt", docx)
            for place in export.paginate(entries, first_page, two_sided)
        ]

    def files(self, figures, formats=(), title="Earth & <Water>", **options):
        settings, rendered = self.render(figures, formats, **options)
        book = export.Book("book", title, options.get("two_sided", False), statuses={"0": "approved"})
        return export.shop_files(rendered, book, settings)

    @staticmethod
    def stamped(sheet):
        """The first sheet of a book, as `render` stamps it."""
        return sheets.stamp(sheet, get_code(), "Figure 3.1", "655", 0, 1)


@pytest.fixture(scope="session")
def shop():
    return Shop()


@pytest.fixture(scope="session")
def tool():
    """Runs an independent checker, or skips the test where it is not installed."""

    def run(package, program, *arguments, **options):
        if not shutil.which(program):
            pytest.skip(f"needs {program} (apt install {package})")
        return subprocess.run([program, *map(str, arguments)], capture_output=True, **options)

    return run
