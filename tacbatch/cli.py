"""The command line: options in, tables out."""

import io
import json
import sys
from dataclasses import asdict
from importlib.metadata import version
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

import tacbatch
from tacbatch.errors import InputError, TacbatchError
from tacbatch.resources import MODEL
from tacbatch.tables import progress_bar, results, say, show_book, show_table

INTERRUPTED = 130

app = typer.Typer(
    no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None
)

Medium = Annotated[str | None, Option(help="swell (default), tiger, index, or a profile's .toml file.")]
Paper = Annotated[
    str | None, Option(help="11.5x11 (default), letter, a4, a3, 11x17, or a profile's .toml file.")
]
Braille = Annotated[
    str | None, Option(help="ueb1 (default: uncontracted UEB), ueb2, uk, or a liblouis table.")
]
Device = Annotated[str | None, Option(help="Where the engine runs: auto (default), cpu, cuda or mps.")]
Model = Annotated[Path | None, Option(metavar="DIR", help="An engine made by `tacbatch train`.")]
Route = Annotated[str | None, Option(help="auto (default), picture, diagram or trace.")]
Dpi = Annotated[int | None, Option(help="The resolution of PNG sheets (default 300).")]
Json = Annotated[bool, Option("--json", help="Print JSON.")]
BookDir = Annotated[Path, Argument(metavar="BOOK_DIR", help="A book's own folder, such as tactile/book.")]
By = Annotated[str | None, Option(help="Whose review it is (default: your login name).")]


def _show_version(asked: bool) -> None:
    if asked:
        say(f"tacbatch {version('tacbatch')}", results)
        raise typer.Exit


@app.callback()
def about(
    _: Annotated[
        bool, Option("--version", callback=_show_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """Turn a textbook's figures into tactile graphics."""


@app.command()
def render(
    manuscripts: Annotated[
        list[Path], Argument(metavar="MANUSCRIPT...", help=".docx, .pdf, or folders of them.")
    ],
    out: Annotated[Path, Option("--out", "-o", metavar="DIR", help="Each book gets a folder here.")] = Path(
        "tactile"
    ),
    medium: Medium = None,
    paper: Paper = None,
    braille: Braille = None,
    device: Device = None,
    model: Model = None,
    route: Route = None,
    format: Annotated[
        list[str] | None, Option(help="Also write pdf, svg, png, brf, pef, ebraille or stl. Repeatable.")
    ] = None,
    dpi: Dpi = None,
    jobs: Annotated[int | None, Option(help="Worker processes (default: one a core).")] = None,
    strict: Annotated[bool | None, Option(help="Exit 1 if any figure is in review or declined.")] = None,
    first_page: Annotated[int | None, Option(help="The first braille page number (default 1).")] = None,
    two_sided: Annotated[bool | None, Option(help="Number blank backs too, for a two-sided book.")] = None,
    approved_only: Annotated[bool | None, Option(help="Give the shop only approved figures.")] = None,
    reprint: Annotated[
        list[str] | None, Option(metavar="ID", help="Give the shop only this figure. Repeatable.")
    ] = None,
    cluster: Annotated[
        str | None, Option(metavar="ADDRESS", help="Hand the books to this Dask scheduler.")
    ] = None,
) -> None:
    """Draw every figure of each manuscript, and write the sheets back into it."""
    with progress_bar() as progress:
        run = tacbatch.render(
            manuscripts,
            out,
            cluster=cluster,
            progress=progress,
            medium=medium,
            paper=paper,
            braille=braille,
            device=device,
            model=model,
            route=route,
            format=format or None,
            dpi=dpi,
            jobs=jobs,
            strict=strict,
            first_page=first_page,
            two_sided=two_sided,
            approved_only=approved_only,
            reprint=reprint or None,
        )
    for book in run.books:
        show_book(book)
    raise typer.Exit(run.exit_code)


@app.command()
def scan(manuscript: Path, as_json: Json = False) -> None:
    """List a manuscript's figures, and draw nothing."""
    found = tacbatch.scan(manuscript)
    for warning in found["warnings"]:
        say(f"Warning: {warning}")
    if as_json:
        _print_json(found)
        return
    rows = [
        (f["id"], f["kind"], f["label"], f["page"], f["art"], f["caption"] or f["alt"])
        for f in found["figures"]
    ]
    show_table(("Id", "Kind", "No.", "Page", "Art", "Words"), rows)
    say(f"Figures in {manuscript.name}: {len(rows)}")


@app.command()
def draw(
    out: Annotated[
        Path, Option("--out", "-o", metavar="FILE", help=".svg, .pdf, .png, .stl, .brf, .pef, .ebrl or .prn.")
    ],
    text: Annotated[str, Argument(help="What to draw; with --art, its caption.")] = "",
    art: Annotated[Path | None, Option(metavar="IMAGE", help="Print art to adapt.")] = None,
    medium: Medium = None,
    paper: Paper = None,
    braille: Braille = None,
    device: Device = None,
    model: Model = None,
    route: Route = None,
    dpi: Dpi = None,
    as_json: Json = False,
) -> None:
    """Draw one figure. A declined one writes no file."""
    figure = tacbatch.draw(
        text,
        out,
        art,
        medium=medium,
        paper=paper,
        braille=braille,
        device=device,
        model=model,
        route=route,
        dpi=dpi,
    )
    if as_json:
        _print_json(asdict(figure))
    say(f"{figure.status}: {', '.join(figure.sheets) or 'nothing written'}")
    for reason in figure.reasons:
        say(f"  {reason}")
    for credit in figure.credits:
        say(f"Credit: {credit}")
    raise typer.Exit(int(figure.status == "failed"))


@app.command()
def check(
    sheets: Annotated[list[Path], Argument(metavar="SHEET.svg...")],
    medium: Medium = None,
    paper: Paper = None,
    as_json: Json = False,
) -> None:
    """Measure sheets against the rules, on the medium and paper that each names unless others are given."""
    checked = {sheet: tacbatch.check(sheet, medium, paper) for sheet in sheets}
    if as_json:
        _print_json(
            {"sheets": [{"path": str(s), "findings": list(map(asdict, f))} for s, f in checked.items()]}
        )
    for sheet, findings in () if as_json else checked.items():
        errors = sum(finding.level == "error" for finding in findings)
        say(f"{sheet}: errors {errors}, warnings {len(findings) - errors}", results)
        for finding in findings:
            place = " at ({:.0f}, {:.0f}) mm".format(*finding.at) if finding.at else ""
            say(f"  {finding.rule} {finding.level}{place}: {finding.message}", results)
    raise typer.Exit(int(any(finding.level == "error" for found in checked.values() for finding in found)))


@app.command()
def approve(book: BookDir, ids: Annotated[list[str], Argument(metavar="ID...")], by: By = None) -> None:
    """Sign figures off, by id or printed number."""
    for figure in tacbatch.approve(book, ids, by):
        say(f"Approved {figure.id} {figure.title}".strip())


@app.command()
def reject(
    book: BookDir,
    figure: Annotated[str, Argument(metavar="ID")],
    note: Annotated[str, Option(help="What is wrong with it.")],
    by: By = None,
) -> None:
    """Record an objection, and hold the figure in review."""
    say(f"{tacbatch.reject(book, figure, note, by).id} is held in review.")


@app.command()
def subjects(word: Annotated[str, Argument(help="Part of a name.")] = "", model: Model = None) -> None:
    """List what the engine can draw."""
    from tacbatch.captions.vocabulary import load_vocabulary

    found = load_vocabulary(model or MODEL).search(word)
    for subject in found:
        say(subject.summary(), results)
    say(f"Subjects: {len(found)}" if found else f"No subject matches “{word}”.")


@app.command()
def train(
    out: Annotated[Path, Option("--out", "-o", metavar="DIR", help="Where the engine goes.")] = Path(
        "engine"
    ),
    recipe: Annotated[Path | None, Option(metavar="FILE", help="Default: the shipped engine's.")] = None,
    work: Annotated[Path, Option(metavar="DIR", help="Sources and checkpoints go here.")] = Path(
        "training-run"
    ),
    device: Device = None,
) -> None:
    """Build an engine from a recipe, fetching its sources. Run it again to resume."""
    from tacbatch.job.training import train_engine

    with progress_bar() as progress:
        built = train_engine(recipe or MODEL / "recipe.toml", out, work, device, progress)
    for prompt in built.left_out:
        say(f"Left out, as the engine does not draw it well: {prompt}")
    taught = len(built.overlaps) - len(built.left_out)
    if not taught:
        raise InputError(f"The engine learnt none of its drawings. Give {recipe} more steps.")
    say(f"Drawings learnt: {taught} of {len(built.overlaps)}. Use them with --model {out}")


def _print_json(data: object) -> None:
    sys.stdout.write(json.dumps(data, indent=1) + "\n")


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(
            errors="backslashreplace"
        )  # as stderr is: a narrow encoding must not stop a listing
    try:
        app(prog_name="tacbatch")
    except TacbatchError as error:
        say(f"Error: {error}")
        sys.exit(error.exit_code)
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)
