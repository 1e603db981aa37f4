"""The files that people read: the art log, the credits and the proof page."""

import base64
import csv
import io
from collections import Counter, defaultdict
from collections.abc import Sequence

import jinja2

from tacbatch.resources import TEMPLATES

from .manifest import Manifest, Record
from .outcome import Outcome

STATUSES = ("draft", "review", "approved", "declined", "failed")
_COLUMNS = (
    "id,figure,kind,page,print page,caption,art,route,status,reasons,"
    "errors,warnings,reviewed by,reviewed at,sheets"
)
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def report_files(manifest: Manifest, outcomes: Sequence[Outcome]) -> dict[str, bytes]:
    return {
        "art-log.csv": art_log(manifest.figures),
        "credits.txt": _credits(manifest),
        "proof.html": _proof(manifest, outcomes),
    }


def art_log(records: Sequence[Record]) -> bytes:
    """With a byte order mark, without which Excel misreads UTF-8."""
    text = io.StringIO()
    rows = csv.writer(text)
    rows.writerow(_COLUMNS.split(","))
    for record in records:
        levels, review = Counter(finding["level"] for finding in record.findings), record.review or {}
        cells = [
            record.id,
            record.title,
            record.kind,
            record.page,
            record.print_page,
            record.caption,
            record.art,
        ]
        cells += [record.route, record.status, " ".join(record.reasons), levels["error"], levels["warning"]]
        cells += [review.get("by"), review.get("at"), "; ".join(record.sheets)]
        rows.writerow(_as_text(cell) for cell in cells)
    return text.getvalue().encode("utf-8-sig", "replace")


def _as_text(cell: object) -> object:
    """A leading apostrophe stops a spreadsheet from running the cell as a formula."""
    return f"'{cell}" if isinstance(cell, str) and cell.lstrip(" ").startswith(_FORMULA_STARTS) else cell


def _credits(manifest: Manifest) -> bytes:
    figures = defaultdict(list)
    for record in manifest.figures:
        for credit in record.credits:
            figures[credit].append(record.title or record.id)
    parts = [f"{credit}\nUsed in: {', '.join(names)}" for credit, names in sorted(figures.items())]
    heading = f"Credits for the tactile graphics in {manifest.manuscript}"
    closing = "Graphics adapted from the book's own art keep the book's credits."
    return ("\n\n".join([heading, *parts, closing]) + "\n").encode("utf-8", "replace")


def _proof(manifest: Manifest, outcomes: Sequence[Outcome]) -> bytes:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(TEMPLATES), autoescape=True, trim_blocks=True, lstrip_blocks=True
    )
    environment.filters["base64"] = lambda content: base64.b64encode(content).decode()
    counts: Counter[str] = Counter(record.status for record in manifest.figures)
    page = environment.get_template("proof.html").render(
        book=manifest,
        figures=list(zip(manifest.figures, outcomes, strict=True)),
        counts={status: counts[status] for status in STATUSES},
    )
    return page.encode("utf-8", "replace")
