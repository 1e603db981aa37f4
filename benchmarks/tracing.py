"""Traces a folder of art, measures the finished sheets, and makes a contact sheet of print beside tactile.

    python benchmarks/tracing.py ../shared/figures/art -o tracing-out

The folder's art.json gives each file's `group`, `caption`, `alt` and `visible_labels`.
"""

import argparse
import io
import json
import re
import time
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

import cairosvg
import cv2
import numpy as np
import shapely
from PIL import Image, ImageDraw

from tacbatch import artwork, braille, ocr, sheets
from tacbatch.artwork.adapt import adapt
from tacbatch.artwork.fidelity import LEAST_KEPT
from tacbatch.artwork.picture import open_picture
from tacbatch.artwork.spelling import flat
from tacbatch.drawing.curves import as_path
from tacbatch.drawing.model import Drawing, Graphic, Line
from tacbatch.drawing.outlines import potraced
from tacbatch.errors import Declined
from tacbatch.export.svg import write_svg
from tacbatch.sheets.geometry import shape

TO_DRAW = ("line-art", "labelled-diagram", "chart")
BASELINE_PIXELS = 400  # potrace-py takes minutes on larger pictures
TILE = 360
PROFILE, CODE = sheets.load_profile(), braille.get_code()


@dataclass
class Result:
    entry: dict
    status: str = "declined"
    reasons: tuple = ()
    seconds: float = 0
    kept: float = 0
    errors: int = 0
    clearance: float = np.inf
    missing: list = field(default_factory=list)
    graphics: list = field(default_factory=list)


def measure(entry, art):
    result = Result(entry, missing=list(entry["visible_labels"]))
    start = time.process_time()
    try:
        traced = adapt([art], f"{entry['caption']} {entry['alt']}")
        composed = sheets.compose(traced.graphic, None, entry["caption"], PROFILE, CODE)
    except Declined as refusal:
        result.reasons, result.seconds = (str(refusal),), time.process_time() - start
        return result
    result.seconds = time.process_time() - start
    errors = [finding for finding in composed.findings if finding.level == "error"]
    result.errors, result.reasons = len(errors), (*composed.doubts, *(error.message for error in errors))
    result.status = "review" if result.reasons else "draft"
    result.kept = traced.kept * (1 - layout_loss(composed.doubts))
    result.graphics = [sheet for sheet in composed.sheets if sheet.kind == "graphic"]
    result.clearance = min(map(clearance, composed.sheets))
    rebuilt = any("may be left out" in note for note in traced.graphic.notes)
    result.missing = missing_labels(entry["visible_labels"], composed, rebuilt)
    return result


def layout_loss(doubts):
    """The share of the tracing that simplifying at final size reports as lost. It reports 8% or more."""
    return max(
        (int(found[1]) / 100 for d in doubts if (found := re.search(r"About (\d+)% of its", d))), default=0
    )


def missing_labels(expected, composed, rebuilt):
    """Each occurrence must be on a graphic, in words or as a code. A rebuilt axis may thin its values."""
    runs = Counter(
        flat(run.text) for sheet in composed.sheets if sheet.kind == "graphic" for run in sheet.runs
    )
    listed = Counter(map(flat, composed.labels))
    coded = sum(run.role == "code" for sheet in composed.sheets for run in sheet.runs)
    missing = []
    for text, wanted in Counter(expected).items():
        found = max(runs[flat(text)], listed[flat(text)])
        found = wanted if found and coded and not runs[flat(text)] else found
        if not (rebuilt and re.fullmatch(r"−?[\d.]+", text)):
            missing += [text] * max(0, wanted - found)
    return missing


def clearance(sheet):
    """The least distance from a braille dot to anything else raised, measured without the checker."""
    dots = np.array([dot for run in sheet.runs for dot in run.dots(PROFILE.medium.braille)]).reshape(-1, 3)
    marks = [shape(mark) for mark in sheet.marks]
    if not marks or not len(dots):
        return np.inf
    (which, _), gaps = shapely.STRtree(marks).query_nearest(shapely.points(dots[:, :2]), return_distance=True)
    return float((gaps - dots[which, 2] / 2).min())


def baseline_errors(art):
    """The checker's errors for Canny edges and for plain potrace, scaled to the sheet and otherwise
    untouched."""
    grey = cv2.cvtColor(open_picture(art).art, cv2.COLOR_RGB2GRAY)
    grey = cv2.resize(
        grey, None, fx=(zoom := BASELINE_PIXELS / max(grey.shape)), fy=zoom, interpolation=cv2.INTER_AREA
    )
    edges, _ = cv2.findContours(cv2.Canny(grey, 100, 200), cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)
    dark = grey < cv2.threshold(grey, 0, 255, cv2.THRESH_OTSU)[0]
    counts = []
    for rings in ([edge[:, 0] for edge in edges], potraced(dark, 1)):

        def draw(room, rings=rings):
            scale = min((room.width - 4) / grey.shape[1], (room.height - 4) / grey.shape[0])
            return Drawing(tuple(Line(as_path(np.vstack([r, r[:1]]) * scale)) for r in rings), exact=True)

        findings = sheets.compose(Graphic((draw,)), None, "", PROFILE, CODE).findings
        counts.append(sum(finding.level == "error" for finding in findings))
    return counts


def contact_sheet(results, arts):
    """Print, then each figure's first two graphic sheets, with the print text written under the braille."""
    columns = 3 if len(results) > 6 else 1
    page = Image.new("RGB", (columns * 3 * TILE, -(-len(results) // columns) * (TILE + 16)), "#e4e4e4")
    pen = ImageDraw.Draw(page)
    for index, (result, art) in enumerate(zip(results, arts, strict=True)):
        left, top = index % columns * 3 * TILE, index // columns * (TILE + 16) + 16
        pen.text(
            (left + 2, top - 14), f"{result.entry['file']}: {result.status}, {result.errors} errors", "black"
        )
        page.paste(Image.open(io.BytesIO(artwork.preview(art, TILE - 4))), (left, top))
        for number, sheet in enumerate(result.graphics[:2], 1):
            png = cairosvg.svg2png(write_svg(sheet), output_width=TILE - 4, background_color="white")
            page.paste(Image.open(io.BytesIO(png)), (left + number * TILE, top))
            zoom = (TILE - 4) / PROFILE.paper.width
            for run in (run for run in sheet.runs if run.role not in ("caption", "note")):
                pen.text(
                    (left + number * TILE + run.at[0] * zoom, top + run.at[1] * zoom + 6),
                    run.text[:18],
                    "blue",
                )
    return page


def share(part, whole):
    return f"{part} of {whole} ({part / max(whole, 1):.0%})"


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path)
    parser.add_argument("-o", "--out", type=Path, default=Path("tracing-out"))
    parser.add_argument("--no-baselines", action="store_true", help="skip the slow baselines")
    options = parser.parse_args()
    entries = json.loads((options.folder / "art.json").read_text("utf-8"))
    arts = [artwork.load_artwork(options.folder / entry["file"]) for entry in entries]
    ocr.read(np.full((32, 32, 3), 255, np.uint8), 32)  # a worker loads the models once for a whole book
    results = []
    for entry, art in zip(entries, arts, strict=True):
        results.append(result := measure(entry, art))
        print(
            f"{entry['file']:30} {result.status:8} errors {result.errors:2}  kept {result.kept:4.0%}  "
            f"{result.seconds:.1f} s  {'missing: ' + ', '.join(result.missing) if result.missing else ''}"
        )
    options.out.mkdir(parents=True, exist_ok=True)
    contact_sheet(results, arts).save(options.out / "contact-sheet.png")
    reasons = {result.entry["file"]: result.reasons for result in results}
    (options.out / "reasons.json").write_text(json.dumps(reasons, indent=1, ensure_ascii=False), "utf-8")

    wanted = [result for result in results if result.entry["group"] in TO_DRAW]
    drawn = [result for result in wanted if result.graphics]
    labels = sum(len(result.entry["visible_labels"]) for result in wanted)
    print("\nLine drawings, labelled diagrams and charts")
    print("  drawn:", share(len(drawn), len(wanted)))
    print(
        "  no rule error, 85% of linework kept:",
        share(sum(not r.errors and r.kept >= LEAST_KEPT for r in drawn), len(wanted)),
    )
    print("  draft:", share(sum(result.status == "draft" for result in drawn), len(wanted)))
    print(
        "  labels that reach the sheet, spelt right:",
        share(labels - sum(len(r.missing) for r in wanted), labels),
    )
    print(
        "  drafts that lack a label:",
        sum(result.status == "draft" and bool(result.missing) for result in drawn),
    )
    print("Photographs traced:", sum(bool(r.graphics) for r in results if r.entry["group"] == "photo"))
    print(f"Least space between braille and anything raised: {min(r.clearance for r in results):.2f} mm")
    print(f"CPU-seconds a figure, OCR and layout included: {np.mean([r.seconds for r in results]):.2f}")
    if not options.no_baselines:
        counts = np.array([baseline_errors(art) for art, r in zip(arts, results, strict=True) if r in drawn])
        print(f"Rule errors on the {len(drawn)} drawn (figures with none)")
        for name, errors in (
            ("tacbatch", np.array([r.errors for r in drawn])),
            ("Canny", counts[:, 0]),
            ("potrace", counts[:, 1]),
        ):
            print(f"  {name}: {errors.sum()} ({(errors == 0).sum()})")


if __name__ == "__main__":
    main()
