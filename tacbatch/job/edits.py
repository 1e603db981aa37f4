"""The SVGs under `figures/`: which are ours to replace, and which are people's and never touched."""

from collections import defaultdict
from collections.abc import Mapping

from tacbatch.errors import InputError

from .folder import BookFolder
from .hashes import sha256
from .manifest import Written

# The hashes of files that a run was about to write. They reach the manifest only at its end, and
# without this a killed run's sheets would pass for edits.
JOURNAL = ".unfinished"


class SheetFiles:
    def __init__(self, folder: BookFolder, written: Mapping[str, Written], profile: str) -> None:
        self._folder, self._written = folder, dict(written)
        self.inside = f"figures/{profile}/"
        self._journal = set((folder.read(JOURNAL) or b"").decode().splitlines())
        self.hashes = sheet_hashes(folder)
        self._edits: dict[str, list[str]] = defaultdict(list)
        for name, found in self.hashes.items():
            ours = name in written and written[name].sha256 == found
            if not ours and f"{found} {name}" not in self._journal:
                self._edits[_figure_of(name)].append(name)

    def edited_figures(self) -> set[str]:
        return set(self._edits)

    def edits_elsewhere(self, figure: str) -> list[str]:
        """A figure's edited files for other media and papers."""
        return [name for name in self._edits.get(figure, ()) if not name.startswith(self.inside)]

    def edits_but(self, figures: set[str]) -> list[str]:
        """The edited files of all other figures."""
        return [name for figure, names in self._edits.items() if figure not in figures for name in names]

    def edited_sheets(self, figure: str, fresh: Mapping[str, bytes]) -> dict[str, bytes | None]:
        """If a person changed any of a figure's sheets, the whole set; None stands for one now lost.

        The set stays together, as a newly drawn key might not match an edited graphic.
        """
        names = self._names_written(figure) or list(fresh) or [f"{self.inside}{figure}.svg"]
        edits = [
            name
            for name in self._edits.get(figure, ())
            if (name in names or name in fresh) and self._folder.read(name) != fresh.get(name)
        ]
        sheets = {name: self._folder.read(name) for name in (*names, *edits)} if edits else {}
        for name, content in sheets.items():
            if content is None and name in fresh:
                same = name not in self._written or self._written[name].sha256 == sha256(fresh[name])
                sheets[name] = fresh[name] if same else None
        return sheets

    def drawn_from(self, figure: str) -> str | None:
        """The source that a figure's files were drawn from, if we wrote them."""
        return next((self._written[name].source for name in self._names_written(figure)), None)

    def save(self, sheets: Mapping[str, tuple[bytes, Written]], edited: set[str]) -> dict[str, Written]:
        """Writes this run's sheets, deletes ours that are no longer used, and returns the new record.

        The files of `edited` figures are left as they are, and only restored if they are missing.
        """
        changed = {
            name: content
            for name, (content, entry) in sheets.items()
            if self.hashes.get(name) != sha256(content)
            and (entry.figure not in edited or name not in self.hashes)
        }
        if changed:
            self._journal |= {f"{sha256(content)} {name}" for name, content in changed.items()}
            self._folder.write(JOURNAL, "\n".join(sorted(self._journal)).encode())
        for name, content in changed.items():
            if self._hash(name) != self.hashes.get(name):
                raise InputError(
                    f"{self._folder.path / name} was saved during this run. Run again to use it."
                )
            self._folder.write(name, content)
            self.hashes[name] = sha256(content)

        kept = self.edited_figures() - {entry.figure for _, entry in sheets.values()} | edited
        written = {
            name: entry
            for name, entry in self._written.items()
            if not name.startswith(self.inside) or entry.figure in kept
        }
        for name, (_, entry) in sheets.items():
            if entry.figure not in edited:
                written[name] = entry
            elif name not in self._written:  # a sheet made from nothing: no file matches an empty hash
                written[name] = Written("", entry.figure, entry.source)
        for name, found in list(self.hashes.items()):
            spare = name.startswith(self.inside) and name not in written
            if spare and name not in self._edits.get(_figure_of(name), ()) and self._hash(name) == found:
                self._folder.delete(name)
                del self.hashes[name]
        return written

    def settle(self) -> None:
        """Call once the manifest holds what `save` returned."""
        if all(line.partition(" ")[2].startswith(self.inside) for line in self._journal):
            self._folder.delete(JOURNAL)

    def _names_written(self, figure: str) -> list[str]:
        if figure not in self._edits:
            return []
        return [
            name
            for name, entry in self._written.items()
            if entry.figure == figure and name.startswith(self.inside)
        ]

    def _hash(self, name: str) -> str | None:
        content = self._folder.read(name)
        return None if content is None else sha256(content)


def sheet_hashes(folder: BookFolder) -> dict[str, str]:
    return {name: sha256(folder.read(name) or b"") for name in folder.names("figures", "*.svg")}


def _figure_of(name: str) -> str:
    return name.rpartition("/")[2].partition(".")[0]
