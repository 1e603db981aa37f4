"""Turns a route's Graphic, or a person's SVGs, into checked sheets."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import asdict, replace

from tacbatch import sheets
from tacbatch.drawing.model import Drawing, Graphic, Room
from tacbatch.export import Settings
from tacbatch.export.svg import read_svg, write_svg
from tacbatch.figure import Route
from tacbatch.sheets import Finding, Profile, Run, Sheet
from tacbatch.sheets.dots import snap
from tacbatch.sheets.keys import KEY_HEADING

from .outcome import DrawnSheet, Outcome

_LABEL_ROLES = ("label", "value", "axis-title", "key")


def finish(
    route: Route, graphic: Graphic, caption: str, renames: Mapping[str, str], settings: Settings
) -> Outcome:
    seen: set[str] = set()
    if renames:
        graphic = replace(graphic, parts=tuple(_renaming(part, renames, seen) for part in graphic.parts))
    composed = sheets.compose(graphic, None, caption, settings.profile, settings.code)
    unused = [
        f"tacbatch.toml changes the label “{old}”, which it lacks." for old in renames if old not in seen
    ]
    return Outcome(
        route,
        reasons=[*composed.doubts, *unused],
        sheets=[drawn_sheet(sheet) for sheet in composed.sheets],
        labels=list(composed.labels),
        findings=_plain(composed.findings),
    )


def check_edited(svgs: Sequence[bytes], profile: Profile) -> Outcome:
    read = [read_svg(svg, profile) for svg in svgs]
    return Outcome(
        "edited",
        sheets=[drawn_sheet(sheet, svg) for sheet, svg in zip(read, svgs, strict=True)],
        labels=[run.text for sheet in read for run in sheet.runs if _is_label(run)],
        findings=_plain(
            replace(found, sheet=n) for n, sheet in enumerate(read) for found in sheets.check(sheet)
        ),
    )


def _is_label(run: Run) -> bool:
    return run.role in _LABEL_ROLES and run.text.strip() != KEY_HEADING


def drawn_sheet(sheet: Sheet, edited: bytes = b"") -> DrawnSheet:
    medium, paper = sheet.profile.medium, sheet.profile.paper
    boxes = [(run.text, *run.box(medium.braille)) for run in sheet.runs]
    return DrawnSheet(
        sheet.kind,
        edited or write_svg(sheet),
        (paper.width, paper.height),
        write_svg(snap(sheet)) if medium.grid or edited else b"",
        [
            (text, round(left, 1), round(bottom, 1), round(right - left, 1))
            for text, left, _, right, bottom in boxes
        ],
    )


def _plain(findings: Iterable[Finding]) -> list[dict[str, object]]:
    return [
        {**asdict(finding), "at": finding.at and [round(float(value), 1) for value in finding.at]}
        for finding in findings
    ]


def _renaming(
    part: Callable[[Room], Drawing], renames: Mapping[str, str], seen: set[str]
) -> Callable[[Room], Drawing]:
    """A part with its labels and key texts changed. One changed to nothing is dropped."""

    def renamed(room: Room) -> Drawing:
        drawing = part(room)
        seen.update(label.text for label in drawing.labels)
        seen.update(entry.text for entry in drawing.key)
        labels = [replace(label, text=renames.get(label.text, label.text)) for label in drawing.labels]
        key = [replace(entry, text=renames.get(entry.text, entry.text)) for entry in drawing.key]
        return replace(
            drawing,
            labels=tuple(label for label in labels if label.text),
            key=tuple(entry for entry in key if entry.text),
        )

    return renamed
