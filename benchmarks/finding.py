"""Scores figure finding against labelled manuscripts, beside python-docx with a regular expression.

    python benchmarks/finding.py [CORPUS]

CORPUS holds expected.json and the files that it names; the default is ../shared/manuscripts.
A found caption is right if its number and page are, and its text starts as the expected text does.
Exits 1 if a target is missed.
"""

import json
import re
import sys
from dataclasses import dataclass
from pathlib import Path
from statistics import mean

import docx

from tacbatch.figure import Figure
from tacbatch.manuscripts import open_manuscript
from tacbatch.manuscripts.characters import letters

TARGETS = {"docx": 0.97, "pdf": 0.95}
ART_TARGET = 0.90


@dataclass
class Score:
    expected: int
    found: int
    right: int
    right_art: int

    @property
    def precision(self):
        return self.right / self.found if self.found else 1.0

    @property
    def recall(self):
        return self.right / self.expected if self.expected else 1.0


def matches(figure, answer):
    same_place = (figure.label, figure.page) == (answer["label"], answer["page"])
    return same_place and letters(figure.caption).startswith(letters(answer["caption_start"]))


def score(figures, answers, report=lambda line: None):
    spare = [figure for figure in figures if figure.kind == "caption"]
    result = Score(len(answers), len(spare), 0, 0)
    for answer in answers:
        figure = next((figure for figure in spare if matches(figure, answer)), None)
        if figure is None:
            report(f"    missed {answer['label']} {answer['caption_start']!r}")
            continue
        spare.remove(figure)
        result.right += 1
        result.right_art += figure.art == answer["art"]
        if figure.art != answer["art"]:
            report(f"    {figure.label}: {figure.art} art, expected {answer['art']}")
    for figure in spare:
        report(f"    extra {figure.label} {figure.caption[:60]!r}")
    return result


def by_python_docx(path):
    try:
        paragraphs = docx.Document(path).paragraphs
    except KeyError:  # it cannot open a Strict file
        return []
    found = (
        re.match(r"\s*(?:Figure|Fig\.)\s*(\d[\d.-]*\d|\d)\W*(.*)", p.text, re.DOTALL) for p in paragraphs
    )
    return [Figure("caption", match[1], match[2]) for match in found if match]


def summarise(name, scores):
    """Prints one row. Returns its precisions and recalls, and its share of right kinds of art."""
    total = Score(*(sum(getattr(s, field) for s in scores) for field in Score.__annotations__))
    # A file with no figures, in which none were found, would only flatter the mean.
    scores = [s for s in scores if s.expected or s.found]
    rates = total.precision, total.recall, mean(s.precision for s in scores), mean(s.recall for s in scores)
    art = total.right_art / total.expected
    print(
        f"{name:<22}{total.right:>4}/{total.expected:<4}"
        + "".join(f"{rate:>12.1%}" for rate in (*rates, art))
    )
    return rates, art


def main(corpus):
    expected = json.loads((corpus / "expected.json").read_text(encoding="utf-8"))
    scores = {"docx": [], "pdf": []}
    peer = []
    for name, answers in expected.items():
        kind = Path(name).suffix[1:]
        notes = []
        scores[kind].append(score(open_manuscript(corpus / name).figures, answers["figures"], notes.append))
        if notes:
            print(name, *notes, sep="\n")
        if kind == "docx":
            peer.append(score(by_python_docx(str(corpus / name)), answers["figures"]))
    columns = ("precision", "recall", "mean prec.", "mean recall", "kind of art")
    print(f"{'':<22}{'right':^9}" + "".join(f"{column:>12}" for column in columns))
    met = True
    for kind, target in TARGETS.items():
        rates, art = summarise(f"tacbatch, {kind.upper()}", scores[kind])
        met &= min(rates) >= target and art >= ART_TARGET
    summarise("python-docx + regex", peer)
    return 0 if met else 1


if __name__ == "__main__":
    default = Path(__file__).resolve().parents[2] / "shared" / "manuscripts"
    sys.exit(main(Path(sys.argv[1]) if len(sys.argv) > 1 else default))
