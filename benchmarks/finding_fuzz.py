"""Feeds mangled text and mangled files to the manuscript readers, and reports what they get wrong.

    python benchmarks/finding_fuzz.py [SECONDS [SEED]]

Text must never crash or stall the caption and placeholder parsers. A file must give a clear error, or else
open, write, and open again with the same figures. Exits 1 on any finding.
"""

import random
import sys
import tempfile
import time
import traceback
from collections import Counter
from contextlib import suppress
from pathlib import Path

from lxml import etree

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from tacbatch.errors import BrokenArt, InputError
from tacbatch.manuscripts import labels, open_manuscript
from tacbatch.manuscripts.characters import clean, text_doubts
from tacbatch.manuscripts.pdf.hyphens import Vocabulary
from tacbatch.manuscripts.placeholders import find_placeholders, may_hold_placeholder
from tests.manuscripts import pdf_files as pdf
from tests.manuscripts import word_files as word
from tests.manuscripts.sheets import inserts_for, sheet

TOKENS = [
    *"[]<>«»［］():.,-–;_^*= \t\n\xa0\u200b\xadİıß²٣",
    "<<",
    ">>",
    "[[",
    "]]",
    "Figure ",
    "Fig.",
    "Рис",
    "Tactile",
    "[Tactile:",
    "[Insert ",
    "<<FIGURE 1>>",
    "here",
    "and",
    "1",
    "2.3",
    "IV",
    "a",
    " cow",
    "(a)",
    "[2, 5)",
]
STALL_SECONDS = 0.5


def words(chance, most=12):
    return "".join(chance.choices(TOKENS, k=chance.randrange(most)))


def try_text(chance, _path):
    text = words(chance, 20)
    if chance.random() < 0.01:
        text = words(chance, 4) + words(chance, 3) * 10_000 + words(chance, 4)
    start = time.process_time()
    heading = labels.read_label(text)
    assert heading is None or clean(text).endswith(heading.text), text[:80]
    assert all(0 <= found.start < found.end <= len(text) for found in find_placeholders(text)), text[:80]
    for test in (
        labels.is_credit,
        labels.names_other_item,
        labels.is_panel_caption,
        may_hold_placeholder,
        text_doubts,
        Vocabulary([text]).join,
    ):
        test(text)
    assert time.process_time() - start < STALL_SECONDS, f"stalled on {text[:40]!r}"


def word_block(chance, depth=0):
    def inline():
        text = words(chance, 5)
        return chance.choice(
            [
                word.run(text),
                word.run(text),
                word.run("[Tactile: a "),
                word.run("cow]"),
                word.run("Figure 1: "),
                word.run(text, '<w:vertAlign w:val="subscript"/>'),
                word.inserted(word.run(text)),
                word.control(word.run(text)),
                word.field(" SEQ Figure ", chance.choice([None, "2", text])),
                word.simple_field("REF a", text),
                word.picture(at=chance.choice([None, (1, 1)])),
                word.BREAK,
                word.group(word.pic(), word.wsp("ellipse")),
                f"<m:oMath><m:r><m:t>{chance.choice('x[]')}</m:t></m:r></m:oMath>",
                word.shape(content=word_block(chance, 2))
                if not depth and chance.random() < 0.3
                else word.run(" "),
            ]
        )

    if depth < 2 and chance.random() < 0.2:
        inner = [word_block(chance, depth + 1) for _ in range(4)]
        return chance.choice([word.control(inner[0]), word.table(word.row(*inner[:2]), word.row(*inner[2:]))])
    ending = f"<w:sectPr>{word.LETTER}</w:sectPr>" if chance.random() < 0.1 else ""
    return word.para(
        *(inline() for _ in range(chance.randrange(4))),
        style=chance.choice([None, None, "Caption", "Heading1"]),
        properties=ending,
    )


def try_docx(chance, path):
    data = word.docx(*(word_block(chance) for _ in range(chance.randrange(8))))
    if chance.random() < 0.4:
        root = word.document(data)
        for node in chance.choices(list(root[0].iterdescendants()), k=3):
            if node.attrib and chance.random() < 0.6:
                node.set(chance.choice(node.keys()), chance.choice(["", "-1", "x", "9" * 30]))
            elif node.getparent() is not None:
                node.getparent().remove(node)
        data = word.zipped(word.unzipped(data) | {"word/document.xml": etree.tostring(root)})
    try_file(data, path, chance)


def try_pdf(chance, path):
    def item():
        x, y, width, height = (chance.randrange(0, limit, 12) for limit in (500, 800, 300, 200))
        text = (
            (chance.choice(["", "Figure 1: ", "Fig. 2", "Table 1. ", pdf.PROSE]) + words(chance, 5))
            .encode("cp1252", "ignore")
            .decode("cp1252")
        )
        return chance.choice(
            [
                pdf.lines(
                    x,
                    y,
                    text,
                    text[::-1],
                    size=chance.choice([0, 1, 10, 10, -9]),
                    turned=chance.random() < 0.2,
                ),
                pdf.text(x, y, text),
                pdf.text(x, y, text, font="O"),
                pdf.prose(y),
                pdf.image(x, y, width, height),
                pdf.triangle(x, y, width, height),
                pdf.box(x, y, width, height),
            ]
        )

    # The running text keeps a page from being taken for a scan, which would spend the run on OCR.
    try_file(pdf.pdf(pdf.prose(60) + "".join(item() for _ in range(chance.randrange(12)))), path, chance)


def try_file(data, path, chance):
    path.write_bytes(data)
    try:
        manuscript = open_manuscript(path)
    except InputError:
        return
    for index in range(len(manuscript.figures)):
        with suppress(BrokenArt):
            manuscript.artwork(index)
    drawn = {index for index in range(len(manuscript.figures)) if chance.random() < 0.8}
    output = path.with_name("output")
    output.write_bytes(manuscript.write(inserts_for(manuscript, only=drawn), [sheet()] * chance.randrange(2)))
    assert open_manuscript(output).figures == manuscript.figures, "a second run finds other figures"


def main(seconds=60, seed=0):
    runs, findings = Counter(), {}
    with tempfile.TemporaryDirectory() as folder:
        for attempt in (try_text, try_docx, try_pdf):
            end = time.process_time() + seconds / 3
            while time.process_time() < end:
                runs[attempt.__name__] += 1
                case = f"{seed}-{runs[attempt.__name__]}"
                try:
                    attempt(random.Random(case), Path(folder) / "input")
                except Exception as error:
                    place = traceback.extract_tb(error.__traceback__)[-1]
                    where = f"{attempt.__name__}, {Path(place.filename).name}:{place.lineno}"
                    findings.setdefault(where, []).append(f"case {case}: {error!r}")
    print(", ".join(f"{name}: {count:,} cases" for name, count in runs.items()))
    for where, cases in findings.items():
        print(f"{where}, {len(cases)} times", *cases[:4], sep="\n    ")
    return 1 if findings else 0


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
