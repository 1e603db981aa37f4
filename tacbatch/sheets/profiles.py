"""Loads papers, media and textures from their TOML files."""

import math
import tomllib
from difflib import get_close_matches
from functools import cache
from pathlib import Path
from typing import Any

from tacbatch.errors import InputError
from tacbatch.resources import TEMPLATES
from tacbatch.sheets.model import BrailleSize, Grid, Medium, Paper, Profile, Texture

DEFAULT_MEDIUM = "swell"
DEFAULT_PAPER = "11.5x11"
DEVICES = ("swell", "tiger", "index")
LEAST_CELLS, LEAST_LINES = 20, 12  # a smaller page cannot hold its numbers and a graphic
LONGEST_SIDE = 1200.0

Table = dict[str, Any]


def load_profile(medium: str = DEFAULT_MEDIUM, paper: str = DEFAULT_PAPER) -> Profile:
    """Each argument is a built-in name, or the path of a TOML file."""
    profile = Profile(load_medium(medium), load_paper(paper))
    if profile.cells < LEAST_CELLS or profile.lines < LEAST_LINES:
        raise InputError(
            f"Paper {paper} holds {profile.cells} cells by {profile.lines} lines; "
            f"use one that holds at least {LEAST_CELLS} by {LEAST_LINES}."
        )
    return profile


def media() -> list[str]:
    """The names of the built-in media."""
    return _names("media")


def papers() -> list[str]:
    """The names of the built-in papers."""
    return _names("papers")


def load_paper(source: str) -> Paper:
    """A paper, by name or from a file."""
    name, table = _table("papers", "paper", source, DEFAULT_PAPER)
    left, top, right, bottom = (table["margins"][side] for side in ("left", "top", "right", "bottom"))
    if max(table["width"], table["height"]) > LONGEST_SIDE:
        raise InputError(
            f"{source}: a side is over {LONGEST_SIDE:g} mm; give width and height in millimetres."
        )
    limits = (int(table[key]) or None for key in ("max_cells", "max_lines"))
    return Paper(name, table["width"], table["height"], (left, top, right, bottom), *limits)


def load_medium(source: str) -> Medium:
    """A medium, by name or from a file."""
    name, table = _table("media", "medium", source, DEFAULT_MEDIUM)
    if table["device"] not in DEVICES:
        raise InputError(f"{source}: device must be one of {', '.join(DEVICES)}.")
    braille = BrailleSize(**table["braille"])
    grid = Grid(**table["grid"]) if table["grid"]["pitch"] else None
    sizes = [*table["braille"].values(), *table["weights"].values(), *table["sizes"].values()]
    if min(sizes) <= 0 or (grid and grid.dot <= 0):
        raise InputError(f"{source}: a size is zero; give every size in millimetres.")
    if (grid is None) != (table["device"] == "swell"):
        raise InputError(
            f'{source}: an embosser needs a grid and swell paper has none; start from `like = "..."`.'
        )
    for pitch in (braille.dot_pitch, braille.cell_pitch, braille.line_pitch):
        if grid and abs(math.remainder(pitch, grid.pitch)) > 1e-6:
            raise InputError(
                f"{source}: make braille pitch {pitch:g} a multiple of grid pitch {grid.pitch:g}."
            )
    return Medium(
        name,
        table["description"],
        table["device"],
        braille,
        grid,
        table["weights"],
        table["sizes"]["point"],
        table["sizes"]["symbol"],
        table["sizes"]["arrowhead"],
        _textures(table["textures"], grid.pitch if grid else table["sizes"]["texture_step"]),
    )


def _textures(name: str, step: float) -> tuple[Texture, ...]:
    if name not in _names("textures"):
        raise InputError(f"There is no texture set {name!r}; use one of {', '.join(_names('textures'))}.")
    return tuple(
        Texture(
            entry["name"],
            (entry["tile"][0] * step, entry["tile"][1] * step),
            tuple(tuple((x * step, y * step) for x, y in path) for path in entry["paths"]),
            entry["width"],
        )
        for entry in _built_in("textures", name)["texture"]
    )


def _names(folder: str) -> list[str]:
    return sorted(file.stem for file in (TEMPLATES / folder).glob("*.toml"))


@cache
def _built_in(folder: str, name: str) -> Table:
    return _read(TEMPLATES / folder / f"{name}.toml")


def _read(file: Path) -> Table:
    try:
        return tomllib.loads(file.read_text(encoding="utf-8-sig"))
    except OSError as error:
        raise InputError(f"Cannot read {file}: {error.strerror}. Check the path.") from error
    except ValueError as error:
        raise InputError(f"{file} is not valid TOML ({error}). Correct it and save it as UTF-8.") from error


def _table(folder: str, noun: str, source: str, default: str) -> tuple[str, Table]:
    """A profile's name, and its values laid over those of the built-in one that it is `like`."""
    names = _names(folder)
    if source.lower().endswith(".toml"):
        name, table = Path(source).stem, _read(Path(source))
        if name.lower() in names:
            raise InputError(
                f"{source} has the name of a built-in {noun}; rename it, so that their files differ."
            )
    elif source.lower() in names:
        name, table = source.lower(), dict(_built_in(folder, source.lower()))
    else:
        raise InputError(f"There is no {noun} {source!r}; use one of {', '.join(names)}, or a .toml file.")
    if name == default:
        return name, table
    like = table.pop("like", default)
    if like not in names or like == name:
        raise InputError(
            f"{source}: `like` must be one of {', '.join(other for other in names if other != name)}."
        )
    return name, _overlay(_table(folder, noun, like, default)[1], table, source)


def _overlay(base: Table, changes: Table, source: str) -> Table:
    merged = dict(base)
    for key, value in changes.items():
        if key not in base:
            hint = get_close_matches(key, base, n=1) or list(base)
            raise InputError(f"{source}: unknown key {key!r}; did you mean {' or '.join(hint)}?")
        if isinstance(base[key], dict):
            if not isinstance(value, dict):
                raise InputError(f"{source}: write {key} as a table, [{key}].")
            value = _overlay(base[key], value, source)
        elif isinstance(base[key], str):
            if not isinstance(value, str):
                raise InputError(f"{source}: put the value of {key} in quotes.")
        elif type(value) not in (int, float) or not 0 <= value < math.inf:
            raise InputError(f"{source}: {key} must be a number, zero or more, with no unit.")
        merged[key] = value
    return merged
