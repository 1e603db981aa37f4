"""Times figure finding beside pypdf and python-docx, and how the time grows with the book.

    python benchmarks/finding_speed.py [CORPUS]

Times are CPU seconds, the median of three. The long books repeat a chapter of the corpus, and their times
include taking out every figure's art and writing a sheet back for each. Exits 1 if a target is missed.
"""

import gc
import io
import sys
import tempfile
import time
import zipfile
from copy import deepcopy
from pathlib import Path
from statistics import median

import docx
import pypdf
import pypdfium2
from lxml import etree
from PIL import Image

from tacbatch.figure import Insert, Page
from tacbatch.manuscripts import open_manuscript

MOST_GROWTH = 12


def race(*entrants):
    """The median CPU time of each (function, *arguments). They take turns, as a machine's speed drifts."""
    times = [[] for _ in entrants]
    for _ in range(3):
        for own, (action, *arguments) in zip(times, entrants, strict=True):
            gc.collect()
            start = time.process_time()
            action(*arguments)
            own.append(time.process_time() - start)
    return map(median, times)


def scan(paths):
    return [open_manuscript(path) for path in paths]


def pypdf_text(paths):
    return [page.extract_text() for path in paths for page in pypdf.PdfReader(path).pages]


def python_docx_text(paths):
    """The paragraphs of the body and of its tables, where captions also stand."""

    def texts(container):
        for block in container.iter_inner_content():
            if isinstance(block, docx.table.Table):
                yield from (text for row in block.rows for cell in row.cells for text in texts(cell))
            else:
                yield block.text

    return [text for path in paths for text in texts(docx.Document(str(path)))]


def blank_sheet():
    png, pdf, writer = io.BytesIO(), io.BytesIO(), pypdf.PdfWriter()
    Image.new("1", (3450, 3300), 1).save(png, "PNG")
    writer.add_blank_page(828, 792)
    writer.write(pdf)
    return Page(292.1, 279.4, "Blank", pdf.getvalue(), b"<svg/>", png.getvalue())


def whole_jobs(paths, sheet):
    for path in paths:
        manuscript = open_manuscript(path)
        indices = range(len(manuscript.figures))
        for index in indices:
            manuscript.artwork(index)
        manuscript.write([Insert(index, str(index), "Figure", (sheet,)) for index in indices], [sheet])


def repeat_pdf(source, times, target):
    book, chapter = pypdfium2.PdfDocument.new(), pypdfium2.PdfDocument(source)
    for _ in range(times):
        book.import_pages(chapter)
    book.save(target)


def repeat_docx(source, times, target):
    with zipfile.ZipFile(source) as chapter, zipfile.ZipFile(target, "w", zipfile.ZIP_DEFLATED) as book:
        for name in chapter.namelist():
            data = chapter.read(name)
            if name == "word/document.xml":
                root = etree.fromstring(data)
                *blocks, section = root[0]
                for block in blocks * (times - 1):
                    section.addprevious(deepcopy(block))
                data = etree.tostring(root)
            book.writestr(name, data)


def main(corpus):
    pdfs = [path for path in sorted(corpus.glob("pdf/*.pdf")) if "scan" not in path.name]
    pages = sum(len(pypdfium2.PdfDocument(path)) for path in pdfs)
    ours, theirs = race((scan, pdfs), (pypdf_text, pdfs))
    met = ours <= theirs
    print(
        f"PDF, {pages} pages: scan {pages / ours:.0f} pages/s, "
        f"pypdf's text {pages / theirs:.0f}: {theirs / ours:.1f}x"
    )
    words = [path for path in sorted(corpus.glob("docx/*.docx")) if "strict" not in path.name]
    ours, theirs = race((scan, words), (python_docx_text, words))
    print(
        f"DOCX, {len(words)} files: scan {ours:.3f} s, "
        f"python-docx's text {theirs:.3f} s: {theirs / ours:.1f}x"
    )

    books = (
        (repeat_pdf, corpus / "pdf/latex-textbook-chapter.pdf", 12, 16),
        (repeat_docx, corpus / "docx/chemistry-textbook-ch10.docx", 7, 28),
    )
    sheet = blank_sheet()
    with tempfile.TemporaryDirectory() as folder:
        for repeat, chapter, times, length in books:
            short, long = (Path(folder) / f"{name}{chapter.suffix}" for name in ("short", "long"))
            repeat(chapter, times, short)
            repeat(chapter, 10 * times, long)
            # Ten short books in a row, so that both timings last about as long and meet the same noise.
            ten_small, large = race((whole_jobs, [short] * 10, sheet), (whole_jobs, [long], sheet))
            small = ten_small / 10
            met &= large <= MOST_GROWTH * small
            print(
                f"{chapter.suffix[1:].upper()}, {times * length} pages {small:.2f} s, "
                f"{10 * times * length} pages {large:.2f} s: {large / small:.1f} times the time"
            )
        ours, theirs = race((scan, [long]), (python_docx_text, [long]))
        print(f"That long DOCX: scan {ours:.2f} s, python-docx's text {theirs:.2f} s: {theirs / ours:.1f}x")
    return 0 if met else 1


if __name__ == "__main__":
    default = Path(__file__).resolve().parents[2] / "shared" / "manuscripts"
    sys.exit(main(Path(sys.argv[1]) if len(sys.argv) > 1 else default))
