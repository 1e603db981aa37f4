"""Fetches a recipe's pinned sources, and takes each drawing from its source."""

import hashlib
import json
import shutil
import subprocess
import tarfile
from collections.abc import Callable
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from tacbatch.errors import InputError, MissingDependencyError

from .rasters import Style, redraw
from .recipe import Entry, Recipe, Source, fingerprint


def gather_drawings(recipe: Recipe, work: Path, report: Callable[[int], None]) -> NDArray[np.uint8]:
    """Every drawing of the recipe as ink, [drawings, 256, 256]. Each is kept in `work` once made."""
    used = {entry.source for entry in recipe.entries}
    files = {name: _files(recipe.sources[name], recipe.folder, work) for name in sorted(used)}
    (work / "drawings").mkdir(parents=True, exist_ok=True)
    drawings = []
    for done, entry in enumerate(recipe.entries, start=1):
        original = _original(entry, recipe.sources[entry.source], files[entry.source])
        kept = work / "drawings" / f"{fingerprint(original, entry.edit)}.png"
        if not kept.exists():
            Image.fromarray(redraw(*original, entry.edit)).save(kept.with_suffix(".part"), "PNG")
            kept.with_suffix(".part").replace(kept)
        drawings.append(np.asarray(Image.open(kept)))
        report(done)
    return np.stack(drawings)


def _original(entry: Entry, source: Source, files: dict[str, str]) -> tuple[str, Style, str | None]:
    try:
        if source.layout == "openmoji":
            return files[f"black/svg/{entry.icon}.svg"], "lines", files[f"color/svg/{entry.icon}.svg"]
        return files[f"{entry.icon}.svg"], "filled" if source.layout == "iconify" else "verbatim", None
    except KeyError:
        raise InputError(f"{entry.source} has no drawing {entry.icon!r}. Correct drawings.csv.") from None


def _files(source: Source, recipe_folder: Path, work: Path) -> dict[str, str]:
    if source.layout == "folder":
        return {path.name: path.read_text("utf-8") for path in (recipe_folder / source.folder).glob("*.svg")}
    with tarfile.open(_fetch(source, work / "sources")) as archive:
        files = {
            member.name.removeprefix("package/"): content.read().decode()
            for member in archive
            if member.name.endswith((".svg", "/icons.json")) and (content := archive.extractfile(member))
        }
    if source.layout == "openmoji":
        return files
    icons = json.loads(files["icons.json"])
    opening = f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {icons["width"]} {icons["height"]}">'
    return {
        f"{name}.svg": opening + icon["body"].replace("currentColor", "black") + "</svg>"
        for name, icon in icons["icons"].items()
    }


def _fetch(source: Source, folder: Path) -> Path:
    archive = folder / (source.package.lstrip("@").replace("/", "-").replace("@", "-") + ".tgz")
    if not archive.exists():
        by_hand = f"put the file that `npm pack {source.package}` makes in {folder}"
        npm = shutil.which("npm")
        if npm is None:
            raise MissingDependencyError(f"Training fetches its drawings with npm. Install it, or {by_hand}.")
        folder.mkdir(parents=True, exist_ok=True)
        command = [npm, "pack", "--silent", "--ignore-scripts", "--", source.package]
        if subprocess.run(command, cwd=folder, capture_output=True).returncode or not archive.exists():
            raise InputError(f"npm could not fetch {source.package}. Check the network, or {by_hand}.")
    if hashlib.sha256(archive.read_bytes()).hexdigest() != source.sha256:
        raise InputError(f"{archive} does not match the recipe's sha256. Delete it and run again.")
    return archive
