"""Reads a recipe: sizes, schedules, pinned sources, and the list of drawings."""

import csv
import hashlib
import tomllib
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from tacbatch.engine.bart import BartSizes
from tacbatch.engine.loop import Schedule
from tacbatch.engine.vqvae import VQVAESizes
from tacbatch.errors import InputError

from .rasters import Edit


@dataclass(frozen=True)
class Source:
    layout: Literal["openmoji", "iconify", "folder"]
    package: str = ""  # an npm package and version
    sha256: str = ""
    folder: str = ""  # beside the recipe
    credit: str = ""


@dataclass(frozen=True)
class Entry:
    """One row of drawings.csv."""

    name: str
    attribute: str
    view: str
    source: str
    icon: str
    edit: Edit
    licence: str
    also: str

    @property
    def prompt(self) -> str:
        return f"{self.attribute} {self.name}".strip() + (f" ({self.view} view)" if self.view else "")


@dataclass(frozen=True)
class Recipe:
    folder: Path
    seed: int
    vqvae: VQVAESizes
    bart: BartSizes
    schedules: dict[str, Schedule]
    sources: dict[str, Source]
    entries: tuple[Entry, ...]
    withheld: frozenset[str]  # names that are taught but not offered


def read_recipe(path: Path) -> Recipe:
    try:
        recipe = tomllib.loads(path.read_text(encoding="utf-8-sig"))
        with (path.parent / "drawings.csv").open(encoding="utf-8-sig", newline="") as rows:
            entries = tuple(Entry(**row) for row in csv.DictReader(rows))  # type: ignore[arg-type]
        sources = {name: Source(**source) for name, source in recipe["sources"].items()}
        if unknown := {entry.source for entry in entries} - sources.keys():
            raise ValueError(f"drawings.csv names the source {min(unknown)!r}, which is not in it")
        if len({entry.prompt for entry in entries}) < len(entries):
            raise ValueError("two rows of drawings.csv have the same name, attribute and view")
        return Recipe(
            path.parent,
            recipe["seed"],
            VQVAESizes(**recipe["vqvae"]),
            BartSizes(**recipe["bart"]),
            {name: Schedule(**recipe["schedule"][name]) for name in ("vqvae", "bart", "redrawing")},
            sources,
            entries,
            frozenset(recipe.get("withheld", ())),
        )
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise InputError(
            f"{path} is not a usable recipe ({error}). Compare it with model/recipe.toml."
        ) from error


def fingerprint(*parts: object) -> str:
    """Names a stored step after all that it depends on, so that a changed recipe never resumes an old run."""
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:16]
