"""What a run is asked to do: `tacbatch.toml`, with the command's options laid over it."""

import datetime
import difflib
import tomllib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, fields, replace
from pathlib import Path
from typing import Any

from tacbatch.errors import InputError
from tacbatch.resources import MODEL

FILE_NAME = "tacbatch.toml"
CHOICES = {
    "route": ("auto", "picture", "diagram", "trace"),
    "device": ("auto", "cpu", "cuda", "mps"),
}
_WANTED = {
    str: "text in quotes",
    int: "a whole number",
    datetime.date: "a date with no quotes, such as 2027-01-31",
    bool: "true or false",
    tuple: "a list of texts in quotes",
    dict: 'a table such as { "old text" = "new text" }',
}


@dataclass(frozen=True)
class Override:
    """What `tacbatch.toml` says of one figure."""

    route: str = ""
    wording: str = ""  # drawn from in place of the caption and alt text; the sheet keeps its caption
    labels: dict[str, str] = field(default_factory=dict)  # as read, to as it should be
    print_page: str = ""
    print_size: bool = False
    omit: bool = False


@dataclass(frozen=True)
class Options:
    medium: str = "swell"
    paper: str = "11.5x11"
    braille: str = "ueb1"
    device: str = "auto"
    model: str = str(MODEL)
    route: str = "auto"
    format: tuple[str, ...] = ()
    dpi: int = 300
    jobs: int = 0  # every core
    strict: bool = False
    first_page: int = 1
    two_sided: bool = False
    approved_only: bool = False
    reprint: tuple[str, ...] = ()
    title: str = ""  # these three go into the shop's files; the title defaults to the file's name
    author: str = ""
    date: datetime.date = datetime.date(1980, 1, 1)  # never today's, or the bytes would change daily
    figures: dict[str, Override] = field(default_factory=dict)  # by id or printed number


def options_from(given: Mapping[str, Any], manuscript: Path | None = None) -> Options:
    """`given` wins over the file beside the manuscript. None in it means "not given"."""
    options = Options()
    if manuscript and (file := manuscript.parent / FILE_NAME).is_file():
        options = _from_file(file, manuscript.name)
    return _checked(options, {key: value for key, value in given.items() if value is not None}, "")


def _from_file(file: Path, manuscript: str) -> Options:
    try:
        table = tomllib.loads(file.read_text(encoding="utf-8-sig"))
    except (OSError, ValueError) as error:
        raise InputError(f"{file} cannot be read ({error}). Correct it, and save it as UTF-8.") from error
    books = _tables(table.pop("books", {}), f"{file}: books")
    for part in books.values():  # a mistake is reported whichever book it is under
        _laid_over(Options(), part, file)
    options = _laid_over(Options(), table, file)
    return _laid_over(options, books[manuscript], file) if manuscript in books else options


def _laid_over(options: Options, table: dict[str, Any], file: Path) -> Options:
    values = {key: value for key, value in table.items() if key != "figures"}
    for key in ("model", "medium", "paper"):  # paths are relative to the file
        if isinstance(value := values.get(key), str) and (key == "model" or value.lower().endswith(".toml")):
            values[key] = str(file.parent / value)
    figures = {
        name: _checked(Override(), part, f'{file}: figures."{name}": ')
        for name, part in _tables(table.get("figures", {}), f"{file}: figures").items()
    }
    return replace(_checked(options, values, f"{file}: "), figures=options.figures | figures)


def _tables(value: object, where: str) -> dict[str, dict[str, Any]]:
    if isinstance(value, dict) and all(isinstance(part, dict) for part in value.values()):
        return value
    name = where.rpartition(" ")[2]
    raise InputError(f'{where} must hold tables. Head each one [{name}."NAME"], with the name in quotes.')


def _checked(base: Any, values: Mapping[str, Any], where: str) -> Any:
    """`base` with new values, each of the type that it has there."""
    known = [item.name for item in fields(base)]
    changes = {}
    for written, value in values.items():
        key = written.replace("-", "_")
        if key not in known:
            quotes = ' A number with a dot needs quotes: [figures."3.2"].' if key.isdigit() else ""
            raise InputError(f"{where}there is no setting {written!r}. {suggest(key, known)}{quotes}")
        kind = type(getattr(base, key))
        value = _as(kind, value)
        parts = value.values() if isinstance(value, dict) else value if isinstance(value, tuple) else ()
        if type(value) is not kind or not all(isinstance(part, str) for part in parts):
            raise InputError(f"{where}{written} must be {_WANTED[kind]}, not {value!r}.")
        if key in CHOICES and (value := value.lower()) not in CHOICES[key]:
            raise InputError(f"{where}there is no {key} {value!r}. {suggest(value, CHOICES[key])}")
        if kind is int and value < 0:
            raise InputError(f"{where}{written} cannot be negative.")
        changes[key] = value
    return replace(base, **changes)


def _as(kind: type, value: Any) -> Any:
    """Takes the spellings that can mean only one thing: 655 for "655", and "brf" for ["brf"]."""
    if kind is str and (isinstance(value, Path) or type(value) is int):
        return str(value)
    if kind is tuple and isinstance(value, str | list):
        return (value,) if isinstance(value, str) else tuple(value)
    return value


def suggest(written: str, known: Iterable[str]) -> str:
    known = list(known)
    close = difflib.get_close_matches(written.lower(), known, n=1)
    return f"Did you mean {close[0]!r}?" if close else f"Use one of: {', '.join(known[:20])}."
