"""`manifest.json`: every figure and what became of it, and the record that protects people's edits."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from tacbatch.errors import InputError
from tacbatch.figure import ArtKind, Figure, Kind, Route, Status

from .ids import Identity

FORMAT = 1
FILE_NAME = "manifest.json"


@dataclass
class Record:
    """One figure."""

    kind: Kind
    label: str | None
    caption: str
    alt: str | None
    page: int | None
    art: ArtKind
    id: str
    route: Route
    status: Status
    reasons: list[str]
    subjects: list[dict[str, Any]]
    labels: list[str]
    findings: list[dict[str, Any]]
    sheets: list[str]
    credits: list[str]
    title: str  # "Figure 3.2", as printed; empty if it has no number
    print_page: str | None
    doubts: list[str]  # its reasons before any approval or objection
    content: str  # a hash of its words, art and sheets: what an approval is of
    review: dict[str, str] | None = None  # the approval or objection that now applies


@dataclass(frozen=True)
class Written:
    """An SVG as we wrote it. A file that differs is a person's edit."""

    sha256: str
    figure: str
    source: str  # a hash of the words, art and braille code that it was drawn from


@dataclass
class Manifest:
    manuscript: str
    profile: str = ""  # the medium and paper of the last run
    braille: str = ""
    warnings: list[str] = field(default_factory=list)
    figures: list[Record] = field(default_factory=list)
    identities: list[Identity] = field(
        default_factory=list
    )  # with those of gone figures that hold people's work
    written: dict[str, Written] = field(default_factory=dict)  # by path, for every medium and paper

    def to_bytes(self) -> bytes:
        return json_bytes({"format": FORMAT, **asdict(self)})


def read_manifest(folder: Path) -> Manifest | None:
    file = folder / FILE_NAME
    if not file.exists():
        return None
    remedy = "Restore it from a backup, or delete it: edited sheets and reviews.json are kept."
    data = read_stored(file, FORMAT, remedy)
    try:
        data["figures"] = [Record(**record) for record in data["figures"]]
        data["identities"] = [Identity(**identity) for identity in data["identities"]]
        data["written"] = {path: Written(**written) for path, written in data["written"].items()}
        return Manifest(**data)
    except (KeyError, TypeError, AttributeError) as error:
        raise InputError(f"{file} is damaged ({error}). {remedy}") from error


def read_stored(file: Path, newest: int, remedy: str) -> dict[str, Any]:
    """One of our JSON files, less its `format`."""
    try:
        data = json.loads(file.read_bytes())
        version = int(data.pop("format"))
    except (OSError, ValueError, KeyError, TypeError, AttributeError) as error:
        raise InputError(f"{file} is damaged ({error}). {remedy}") from error
    if version > newest:
        raise InputError(f"{file} was written by a newer tacbatch. Upgrade this one.")
    return data


def json_bytes(data: object) -> bytes:
    return (json.dumps(data, indent=1, ensure_ascii=False) + "\n").encode("utf-8", "replace")


def described(figure: Figure, figure_id: str) -> dict[str, Any]:
    """The fields that `scan` and the manifest share."""
    names = ("kind", "label", "caption", "alt", "page", "art")
    return {**{name: getattr(figure, name) for name in names}, "id": figure_id}
