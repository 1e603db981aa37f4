"""Scores the diagram route on published alt texts, and times it. All times are CPU time.

python benchmarks/diagrams.py ALT_TEXTS.jsonl [--list]

Every third row is scored apart. Those rows were held out for the first score only; the readers have
since been corrected against them. --list prints what became of each. If matplotlib is installed, three
charts are also timed against it.
"""

import importlib.util
import io
import json
import statistics
import sys
import time
from collections import Counter
from pathlib import Path

from tacbatch import sheets
from tacbatch.braille import DEFAULT_CODE, get_code
from tacbatch.diagrams import from_words
from tacbatch.errors import Declined
from tacbatch.export.svg import write_svg

PROFILE, CODE = sheets.load_profile("swell", "11.5x11"), get_code(DEFAULT_CODE)
PHRASINGS = Path(__file__).parents[1] / "tests" / "diagrams" / "phrasings.txt"
REPEATS = 20


def outcome(text):
    """The status and its reasons, from the words to checked sheets as SVG."""
    try:
        graphic = from_words(text)
        if graphic is None:
            return "no diagram", []
        composition = sheets.compose(graphic, None, "", PROFILE, CODE)
    except Declined as reason:
        return "declined", [str(reason)]
    for sheet in composition.sheets:
        write_svg(sheet)
    reasons = [*composition.doubts, *(each.message for each in composition.findings if each.level == "error")]
    return "review" if reasons else "draft", reasons


def timed(work, *arguments):
    start = time.process_time()
    return work(*arguments), 1000 * (time.process_time() - start)


def score(name, texts):
    results = [timed(outcome, text) for text in texts]
    counts = Counter(status for (status, _), _ in results)
    times = sorted(ms for (status, _), ms in results if status in ("draft", "review"))
    print(
        f"{name}: {len(texts)} texts, {len(times) / len(texts):.1%} "
        f"drawn, {counts['draft'] / len(texts):.1%} draft; "
        f"{dict(counts)}\n  ms a diagram: median {statistics.median(times):.0f}, "
        f"95th percentile {times[len(times) * 95 // 100]:.0f}, most {times[-1]:.0f}"
    )


def against_matplotlib():
    """matplotlib draws the same values as print: it reads no words, sets no braille and checks nothing."""
    import numpy as np
    from matplotlib.figure import Figure

    xs = np.linspace(-5, 5, 721)
    charts = {
        "graph of y = x^2 - 4": lambda axes: (axes.plot(xs, xs**2 - 4), axes.set_ylim(-5, 5), axes.grid()),
        "bar chart: cats 4, dogs 7, fish 2": lambda axes: axes.bar(
            ["cats", "dogs", "fish"], [4, 7, 2], hatch="."
        ),
        "line graph: Mon 3, Tue 5, Wed 4": lambda axes: (
            axes.plot(["Mon", "Tue", "Wed"], [3, 5, 4], "o-"),
            axes.grid(),
        ),
    }

    def peer(draw):
        figure = Figure(figsize=(11.5, 11))
        draw(figure.subplots())
        figure.savefig(io.BytesIO(), format="svg")

    for text, draw in charts.items():
        ours = statistics.median(timed(outcome, text)[1] for _ in range(REPEATS))
        theirs = statistics.median(timed(peer, draw)[1] for _ in range(REPEATS))
        print(f"{text}: {ours:.0f} ms; matplotlib {theirs:.0f} ms; {theirs / ours:.1f} times as fast")


def main():
    texts = [json.loads(line)["alt"] for line in Path(sys.argv[1]).read_text(encoding="utf-8").splitlines()]
    third = texts[2::3]
    if "--list" in sys.argv:
        for index, text in enumerate(third):
            print(index, *outcome(text), text, sep="\t")
        return
    print(f"first diagram, with its imports: {timed(outcome, 'graph of y = x^2 - 4')[1]:.0f} ms")
    score("typed phrasings", PHRASINGS.read_text(encoding="utf-8").splitlines())
    score("other rows", [text for index, text in enumerate(texts) if index % 3 != 2])
    score("every third row", third)
    others = statistics.mean(timed(from_words, "three daisies in a field")[1] for _ in range(1000))
    print(f"words that are no diagram: {others:.2f} ms; torch imported: {'torch' in sys.modules}")
    if importlib.util.find_spec("matplotlib"):
        against_matplotlib()


if __name__ == "__main__":
    main()
