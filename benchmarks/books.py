"""Times whole `tacbatch render` commands, from cold caches.

python benchmarks/books.py twelve captions scale kills
python benchmarks/books.py mixed workers --art FOLDER      # a folder of textbook figures
"""

import argparse
import io
import itertools
import json
import random
import shutil
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

import docx
import psutil
from docx.shared import Mm
from PIL import Image

import tacbatch
from tacbatch.captions.english import english
from tacbatch.captions.vocabulary import load_vocabulary
from tacbatch.resources import MODEL

TWELVE = (
    "a daisy; three daisies; a cow; a spotted cow; Top view of butterfly; a butterfly (side view); a tree; "
    "a naked tree; a leaf; a dog; a turkey; a deer (side view)"
)
KILLS = 20

Item = tuple[str, bytes | None]  # a caption, and its art


def save_book(path: Path, items: Iterable[Item]) -> Path:
    document = docx.Document()
    for number, (caption, art) in enumerate(items, start=1):
        document.add_paragraph("The running text of the chapter goes on here. " * 6)
        if art:
            document.add_picture(io.BytesIO(art), width=Mm(120))
        document.add_paragraph(caption if caption.startswith("[") else f"Figure {number}. {caption}")
    document.save(str(path))
    return path


def pictures(count: int) -> list[Item]:
    """Every subject once before any repeats, so that the engine is spared nothing."""
    names = [
        subject.name for subject in load_vocabulary(MODEL).subjects if f"~{subject.name}" not in subject.also
    ]
    random.Random(1).shuffle(names)
    forms = itertools.product(
        ("", "A picture of ", "A drawing of ", "A photo of ", "This is ", "Here is ", "Show "), names
    )
    return [
        (framing + (f"one {name}" if index % 5 else f"two {english().plurals(name)[0]}"), None)
        for index, (framing, name) in enumerate(itertools.islice(forms, count))
    ]


def diagrams(count: int) -> list[Item]:
    forms = (
        "number line from {0} to {1}, point at {0}",
        "bar chart: cats {0}, dogs {1}",
        "A clock showing {2}:{3:02}",
    )
    return [(forms[n % 3].format(n, n + 8, n % 12 + 1, n % 60), None) for n in range(1, count + 1)]


def traced(count: int, folder: Path) -> list[Item]:
    """The folder's bitmaps, each at several sizes, so that no two are the same image."""
    files = sorted(
        path for path in folder.iterdir() if path.suffix in (".png", ".jpg") and "photo" not in path.name
    )
    items: list[Item] = []
    for number in range(count):
        image, saved = Image.open(files[number % len(files)]).convert("RGBA"), io.BytesIO()
        image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image).convert("RGB")
        scale = 1 + 0.01 * (number // len(files))
        image.resize((round(image.width * scale), round(image.height * scale))).save(
            saved, "JPEG", quality=92
        )
        items.append(("The figure as printed.", saved.getvalue()))
    return items


def start(book: Path, out: Path, *options: str) -> psutil.Popen:
    command = [sys.executable, "-m", "tacbatch", "render", str(book), "-o", str(out), *options]
    return psutil.Popen(command, stderr=subprocess.DEVNULL)


def run(title: str, book: Path, out: Path, *options: str) -> float:
    began, process, peak = time.perf_counter(), start(book, out, *options), 0
    while process.poll() is None:
        try:
            peak = max(peak, sum(p.memory_info().rss for p in [process, *process.children(recursive=True)]))
        except psutil.NoSuchProcess:
            continue
        time.sleep(0.05 if time.perf_counter() - began < 10 else 0.5)
    seconds = time.perf_counter() - began
    figures = json.loads((out / book.stem / "manifest.json").read_bytes())["figures"]
    statuses = dict(Counter(figure["status"] for figure in figures))
    each = seconds / len(figures) * 1000
    print(f"{title}: {seconds:.1f} s, {each:.0f} ms a figure, {peak / 1e9:.2f} GB, {statuses}")
    return seconds


def contents(folder: Path) -> dict[Path, bytes]:
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def kills(scratch: Path) -> None:
    """A revised book, with an edit and an approval from before, is killed at random moments and resumed."""
    items = diagrams(60)
    book = save_book(scratch / "book.docx", items[:10])
    first = tacbatch.render(book, scratch / "start").books[0]
    sheet = first.folder / first.figures[0].sheets[-1]
    sheet.write_bytes(sheet.read_bytes() + b"<!-- edited -->")
    tacbatch.approve(first.folder, [first.figures[1].id])
    save_book(book, items[10:] + items[:8])
    seconds = run("uninterrupted", book, shutil.copytree(scratch / "start", scratch / "whole"))
    chooser, same, struck = random.Random(1), 0, 0
    while struck < KILLS:
        out = shutil.copytree(scratch / "start", scratch / "killed")
        process = start(book, out)
        time.sleep(chooser.uniform(0.1, 1) * seconds)
        if process.poll() is None:
            for victim in [process, *process.children(recursive=True)]:
                victim.kill()
            process.wait()
            start(book, out).wait()
            struck, same = struck + 1, same + (contents(out) == contents(scratch / "whole"))
        shutil.rmtree(out)
    print(f"killed and resumed: {same} of {KILLS} outputs equal the uninterrupted run's")


def measure(case: str, scratch: Path, art: Path) -> None:
    book, out = scratch / "book.docx", scratch / "out"
    if case == "twelve":
        run("12 placeholders", save_book(book, [(f"[Tactile: {t}]", None) for t in TWELVE.split("; ")]), out)
    elif case == "captions":
        run("500 caption-only figures", save_book(book, pictures(500)), out)
        run("the same, unchanged", book, out)
    elif case == "scale":
        run("5,000 caption-only figures", save_book(book, pictures(5000)), out)
    elif case == "mixed":
        run("500 mixed figures", save_book(book, traced(300, art) + pictures(100) + diagrams(100)), out)
    elif case == "workers":
        save_book(book, traced(66, art))
        one, two = (run(f"66 traced, --jobs {jobs}", book, out / jobs, "--jobs", jobs) for jobs in "12")
        print(f"two workers: {one / two:.2f}x; same bytes: {contents(out / '1') == contents(out / '2')}")
    else:
        kills(scratch)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument(
        "cases", nargs="+", choices=["twelve", "captions", "scale", "mixed", "workers", "kills"]
    )
    parser.add_argument("--art", type=Path)
    arguments = parser.parse_args()
    if {"mixed", "workers"} & set(arguments.cases) and not arguments.art:
        parser.error("mixed and workers need --art")
    for case in arguments.cases:
        with tempfile.TemporaryDirectory() as scratch:
            measure(case, Path(scratch), arguments.art)


if __name__ == "__main__":
    main()
