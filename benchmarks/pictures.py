"""Draws every subject on a finished sheet, counts what the checker says, and makes contact sheets.

python benchmarks/pictures.py OUT [--count 3] [--every 5] [--medium tiger]
"""

import argparse
import io
from collections import Counter
from pathlib import Path

import cairosvg
from PIL import Image, ImageDraw

from tacbatch.captions.scene import Item, Scene
from tacbatch.captions.vocabulary import load_vocabulary
from tacbatch.figure import Figure
from tacbatch.job.options import Options, Override
from tacbatch.job.painter import Painter
from tacbatch.job.plans import Plan
from tacbatch.job.routing import Order, draw_order
from tacbatch.resources import MODEL

COLUMNS, ROWS, CELL = 9, 7, 170


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("out", type=Path)
    parser.add_argument("--count", type=int, default=1)
    parser.add_argument("--every", type=int, default=1)
    parser.add_argument("--medium", default="swell")
    arguments = parser.parse_args()
    arguments.out.mkdir(parents=True, exist_ok=True)
    subjects = load_vocabulary(MODEL).subjects[:: arguments.every]
    items = [
        Item(subject.name, arguments.count, taught) for subject in subjects for taught in subject.drawings
    ]
    plan = Plan.of(Options(medium=arguments.medium))
    inks = Painter(MODEL, "auto").paint(item.drawing.prompt for item in items)

    tally: Counter[str] = Counter()
    for number, item in enumerate(items):
        prompt = item.drawing.prompt
        task = plan.task(Figure("placeholder", None, item.name), Override())
        outcome = draw_order(Order(task, Scene((item,)), [], {prompt: inks[prompt]}))
        faults = [f"{f['rule']} {f['message']}" for f in outcome.findings if f["level"] == "error"]
        verdict = (
            "not drawn"
            if not outcome.sheets
            else "error"
            if faults
            else "doubt"
            if outcome.reasons
            else "draft"
        )
        tally[verdict] += 1
        if verdict != "draft":
            print(f"{prompt}: {(faults + outcome.reasons)[0]}")

        page, place = divmod(number, COLUMNS * ROWS)
        if place == 0:
            contact = Image.new("L", (COLUMNS * CELL, ROWS * CELL), 255)
        left, top = place % COLUMNS * CELL, place // COLUMNS * CELL
        if outcome.sheets:
            png = cairosvg.svg2png(outcome.sheets[-1].svg, output_width=CELL, background_color="white")
            contact.paste(Image.open(io.BytesIO(png)).convert("L"), (left, top))
        ImageDraw.Draw(contact).text((left + 8, top + 2), prompt + ("" if verdict == "draft" else " (!)"), 0)
        if place == COLUMNS * ROWS - 1 or number == len(items) - 1:
            contact.save(arguments.out / f"{page + 1:02}.png")
    print({verdict: f"{count} ({count / len(items):.1%})" for verdict, count in tally.items()})


if __name__ == "__main__":
    main()
