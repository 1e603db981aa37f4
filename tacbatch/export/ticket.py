"""The job ticket: a page of plain text that tells a shop what to make, and how to check it."""

import textwrap
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from pathlib import PurePosixPath

from tacbatch.export.calibration import ruler_length
from tacbatch.export.formats import FORMATS, Settings
from tacbatch.export.metadata import Book, one_line
from tacbatch.export.pages import Place
from tacbatch.export.png import MM_PER_INCH

_WIDTH = 78
_UNTRIED = "These files have never been tried on real hardware."
_HOW_TO_EMBOSS = {
    "swell": (
        "Print the PDF at 100% (actual size, never fit to page), not mirrored, in black only, on the coated "
        "side of swell paper. The ink or toner must hold carbon. Then pass each sheet through the fuser."
    ),
    "tiger": (
        "Print the PDF at 100% (actual size, never fit to page) through the ViewPlus driver, with no added "
        "margins. Every dot lies on the embosser's grid. The driver takes drawn braille for a picture; for "
        "full-height braille, print the files in braille29/ from a computer that has the Braille29 font. "
        "Without that font they emboss print letters."
    ),
    "index": (
        "Send each .prn file to the embosser unchanged, as a raw job (lp -o raw FILE), in the order of "
        "their names. They are already at 100%: a driver must not scale or translate them. They need "
        "firmware 10.30 or later, with the embosser's paper size set as above."
    ),
}


def write_ticket(
    places: Sequence[Place],
    problems: Sequence[tuple[Place, str]],
    files: Mapping[str, Sequence[str]],
    calibration: Sequence[str],
    book: Book,
    settings: Settings,
) -> bytes:
    profile, paper = settings.profile, settings.profile.paper
    figures = {place.figure for place in places}
    statuses = Counter(status for figure, status in book.statuses.items() if figure in figures)
    inches = f"{paper.width / MM_PER_INCH:.3g} x {paper.height / MM_PER_INCH:.3g} in"
    facts = {
        "Title": book.name,
        "Device": profile.medium.description,
        "Paper": f"{paper.name}: {paper.width:g} mm wide, {paper.height:g} mm high ({inches})",
        "Sheets": f"{len(places)}, each raised on one side",
        "Scale": "print at 100%",
        "Braille": f"{settings.code.title}, {profile.cells} cells by {profile.lines} lines",
        "Figures": ", ".join(f"{count} {status}" for status, count in sorted(statuses.items())),
    }
    sections = {
        "JOB TICKET": [f"{name + ':':9}{value}" for name, value in facts.items() if value],
        "LEFT OUT": _wrap(
            f"{one_line(place.label or place.figure)}: {problem}" for place, problem in problems
        ),
        "FIRST": _wrap([_calibration_advice(calibration, settings)]),
        "EMBOSSING": _wrap([_HOW_TO_EMBOSS[profile.medium.device]]),
        "BINDING": _wrap(_binding_advice(places, book, settings)),
        "FILES": _wrap(_describe_files(name, names, settings) for name, names in files.items()),
        "SHEETS": _sheet_table(places, book),
    }
    blocks = ("\n".join([heading, *lines]) for heading, lines in sections.items() if lines)
    return ("\n\n".join(blocks) + "\n").encode()


def _wrap(paragraphs: Iterable[str]) -> list[str]:
    return [
        textwrap.fill(text, _WIDTH, break_long_words=False, break_on_hyphens=False) for text in paragraphs
    ]


def _calibration_advice(names: Sequence[str], settings: Settings) -> str:
    if not names:
        return f"{_UNTRIED} This paper is too small for a test sheet, so emboss and check one sheet first."
    return (
        f"{_UNTRIED} Emboss {' and '.join(names)} before the job. "
        f"Each arm of the ruler must measure {ruler_length(settings.profile):g} mm between the centres of "
        "its ends. The row of full cells must have every dot, once. Each line must be unbroken or evenly "
        "broken, and each texture must feel unlike the others."
    )


def _binding_advice(places: Sequence[Place], book: Book, settings: Settings) -> list[str]:
    advice = ["Bind along the left edge, with every back blank."]
    if any(place.left_hand for place in places):
        advice.append("Turn over each sheet marked left, so that a key and its graphic face each other.")
    if book.two_sided:
        advice.append(
            "Page numbers count the blank sides, and the whole-book files hold them as blank pages."
        )
    if book.two_sided and settings.profile.medium.device == "swell":
        advice.append("Swell paper is coated on one side: print one-sided, and skip the blank pages.")
    return advice


def _describe_files(name: str, names: Sequence[str], settings: Settings) -> str:
    folder = PurePosixPath(names[0]).parent
    resolution = f", at {settings.dpi} dpi" if name == "png" else ""
    return f"{f'{folder}/' if folder.name else one_line(names[0])}: {FORMATS[name]}{resolution}."


def _sheet_table(places: Sequence[Place], book: Book) -> list[str]:
    if not places:
        return []
    rows = [("Sheet", "Braille page", "Side", "Holds", "Status", "Print page", "Figure")]
    rows += [
        (
            str(count),
            str(place.number),
            "left" if place.left_hand else "right",
            place.kind,
            book.statuses.get(place.figure, ""),
            one_line(place.print_page or ""),
            one_line(place.label or place.figure),
        )
        for count, place in enumerate(places, 1)
    ]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return ["  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]
