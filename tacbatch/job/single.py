"""One figure from words or an image, and the check of single sheets."""

import os
from dataclasses import replace
from pathlib import Path
from typing import Any

from tacbatch import export, sheets
from tacbatch.errors import InputError
from tacbatch.export.svg import read_svg
from tacbatch.figure import SVG, Figure

from .folder import write_file
from .ids import identify
from .manifest import Record
from .options import Override, options_from
from .plans import Plan
from .records import make_record
from .studio import Studio


def draw(
    text: str, out: str | os.PathLike[str], art: str | os.PathLike[str] | None = None, **options: Any
) -> Record:
    """Draw one figure into `out`, in the format of its suffix. A declined figure writes nothing.

    The record's `sheets` are the files written.
    """
    out, plan = Path(out), Plan.of(options_from(options))
    profile, code = plan.settings.profile, plan.settings.code
    export.format_for(out.name, profile)
    if not text.strip() and art is None:
        raise InputError('There is nothing to draw. Give words, such as "a cow", or an image with --art.')
    figure = Figure("caption" if art else "placeholder", None, " ".join(text.split()))
    task = plan.task(figure, Override())
    if art is not None:
        from tacbatch.artwork import load_artwork

        panel = load_artwork(Path(art))
        if out.exists() and out.samefile(art):
            raise InputError(f"{out} is the art itself. Give -o another name.")
        figure = replace(figure, art="vector" if panel.media_type == SVG else "raster")
        task = replace(task, panels=(panel,))
    with Studio(jobs=1) as studio:
        [(_, outcome)] = studio.draw([(0, task)], 0, studio.painter(task.model, plan.options.device))
    files = {}
    if drawn := [read_svg(sheet.svg, profile) for sheet in outcome.sheets]:
        files = export.figure_files(drawn, out.name, figure.caption, profile, code, plan.options.dpi)
    for name, content in files.items():
        write_file(out.with_name(name), content)
    return make_record(
        figure, identify([figure])[0], outcome, [str(out.with_name(name)) for name in files], "", code
    )


def check(
    sheet: str | os.PathLike[str], medium: str | None = None, paper: str | None = None
) -> tuple[sheets.Finding, ...]:
    """Measure a sheet's SVG against the rules, on the medium and paper that it names unless given others."""
    options = options_from({"medium": medium, "paper": paper})
    profile = sheets.load_profile(options.medium, options.paper) if medium or paper else None
    try:
        return sheets.check(read_svg(Path(sheet).read_bytes(), profile))
    except OSError as error:
        raise InputError(f"Cannot read {sheet} ({error.strerror}). Name a sheet's SVG file.") from error
    except InputError as error:
        raise InputError(f"{sheet}: {error}") from error
