"""Renders one book into its folder."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from filelock import FileLock

from tacbatch import export
from tacbatch.errors import InputError
from tacbatch.figure import Figure
from tacbatch.manuscripts import Manuscript, open_manuscript

from . import binding, reviews
from .cache import OutcomeCache
from .edits import JOURNAL, SheetFiles, sheet_hashes
from .finished import Finished, last_finished
from .finishing import check_edited
from .folder import BookFolder, writing
from .hashes import hash_files, key_of, sha256, source_hash
from .ids import Identity, identify
from .manifest import FILE_NAME, Manifest, Record, Written, read_manifest
from .options import Override, suggest
from .outcome import Outcome
from .plans import Plan, draw_book
from .records import make_record
from .reports import report_files
from .result import BookResult
from .studio import Progress, Studio


@contextmanager
def book_folder(path: Path, out: Path, progress: Progress) -> Iterator[tuple[BookFolder, Manuscript | None]]:
    """The manuscript's folder, locked. A new book is opened first, so a bad file leaves nothing."""
    progress(f"Reading {path.name}", 0, 1)
    known = path.is_file() and BookFolder.of(path, out).belongs_to(path)
    manuscript = None if known else open_manuscript(path)
    with writing(out):
        out.mkdir(parents=True, exist_ok=True)
        with FileLock(out / ".lock"):  # two runs must not give one name to two books
            folder = BookFolder.of(path, out)
            folder.claim(path)
    with folder.locked(lambda: progress(f"Waiting for another run on {folder.path}", 0, 1)):
        yield folder, manuscript


def render_book(
    path: Path, folder: BookFolder, plan: Plan, studio: Studio, manuscript: Manuscript | None
) -> BookResult:
    """The folder must be locked. `manuscript` is given if it has been opened already."""
    earlier = read_manifest(folder.path)
    source = key_of(hash_files([path]), path.name, plan.key, _output_options(plan))
    finished = last_finished(folder)
    if earlier and finished and finished.holds(folder, _inputs(source, folder, sheet_hashes(folder))):
        return BookResult(path, folder.path, earlier.figures, earlier.warnings)

    book = _Book(path, manuscript or open_manuscript(path), folder, plan, earlier or Manifest(path.name))
    drawn = book.draw(studio)
    outputs = book.bind(studio)
    manifest = book.save(outputs)
    hashes = {name: sha256(content) for name, content in {**outputs, FILE_NAME: manifest.to_bytes()}.items()}
    retry = any(record.status == "failed" for record in manifest.figures)
    Finished("" if retry else _inputs(source, folder, book.files.hashes), hashes, book.keys).save(folder)

    before = {record.id: record.content for record in earlier.figures} if earlier else {}
    now = {record.id: record.content for record in manifest.figures}
    return BookResult(
        path,
        folder.path,
        manifest.figures,
        manifest.warnings,
        new=[figure for figure in now if figure not in before],
        changed=[figure for figure in now if before.get(figure, now[figure]) != now[figure]],
        gone=[figure for figure in before if figure not in now],
        drawn=drawn,
    )


def _output_options(plan: Plan) -> object:
    """The options less those that cannot change a byte of the output."""
    return replace(plan.options, jobs=0, strict=False, device="", model="", medium="", paper="")


def _inputs(source: str, folder: BookFolder, sheets: dict[str, str]) -> str:
    return key_of(source, sorted(sheets.items()), folder.read(reviews.FILE_NAME), folder.read(JOURNAL))


class _Book:
    """One run's work on a book, in three steps: draw, bind, save."""

    def __init__(
        self, path: Path, manuscript: Manuscript, folder: BookFolder, plan: Plan, earlier: Manifest
    ) -> None:
        self.path, self.manuscript, self.folder, self.plan = path, manuscript, folder, plan
        self.profile, self.code = plan.settings.profile, plan.settings.code
        self.files = SheetFiles(folder, earlier.written, self.profile.name)
        self.reviews = reviews.Reviews(folder.path)
        self.cache = OutcomeCache(folder, self.profile.name)
        worked_on = frozenset(self.files.edited_figures() | self.reviews.figures())
        self.identities = identify(manuscript.figures, earlier.identities, worked_on)
        present = {identity.id for identity in self.identities}
        self.retired = [old for old in earlier.identities if old.id in worked_on and old.id not in present]
        self.warnings = [*manuscript.warnings, *self._unmatched_names(), *self._unused_edits(present)]
        self.keys: list[str] = []
        self.records: list[Record] = []
        self.outcomes: list[Outcome] = []
        self.sheets: dict[str, tuple[bytes, Written]] = {}
        self.edited: set[str] = set()

    def draw(self, studio: Studio) -> int:
        named = self.plan.options.figures
        overrides = [named.get(i.id) or named.get(i.label or "") or Override() for i in self.identities]
        keys, outcomes, drawn = draw_book(self.manuscript, overrides, self.plan, self.cache, studio)
        for figure, identity, override, key in zip(
            self.manuscript.figures, self.identities, overrides, keys, strict=True
        ):
            self._add(figure, identity, override, key, outcomes[key])
        self.cache.keep_only({*keys, *self.keys})
        return drawn

    def bind(self, studio: Studio) -> dict[str, bytes]:
        """Every output but the SVGs and the manifest."""
        options, settings, stem = self.plan.options, self.plan.settings, self.path.stem
        suffix = self.manuscript.suffix
        rendered = binding.render_pages(
            self.manuscript.figures, self.records, self.outcomes, options, settings, suffix == ".docx", studio
        )
        problems = {sheet.place.figure: sheet.problem for sheet in rendered if sheet.problem}
        for record in self.records:
            record.doubts += [problems[record.id]] if record.id in problems else []
            self.reviews.judge(record, self.profile.name)
        studio.progress("Writing the book", 0, 1)
        shop = binding.shop_files(stem, self.records, rendered, options, settings)
        outputs = {f"shop/{self.profile.name}/{name}": content for name, content in shop.items()}
        outputs[f"{stem}.tactile{suffix}"] = binding.with_sheets(self.manuscript, self.records, rendered)
        outputs[f"{stem}.sheets.pdf"] = export.sheets_pdf(rendered, options.title or stem)
        outputs |= report_files(self._manifest({}), self.outcomes)
        return {name: content for name, content in outputs.items() if content}

    def save(self, outputs: dict[str, bytes]) -> Manifest:
        manifest = self._manifest(self.files.save(self.sheets, self.edited))
        for name, content in outputs.items():
            self.folder.write(name, content)
        # A leftover sheet in the shop's folder could be embossed by mistake.
        for name in [*self.folder.names(f"shop/{self.profile.name}"), f"{self.path.stem}.sheets.pdf"]:
            if name not in outputs:
                self.folder.delete(name)
        self.folder.write(FILE_NAME, manifest.to_bytes())
        self.files.settle()
        return manifest

    def _manifest(self, written: dict[str, Written]) -> Manifest:
        identities = [*self.identities, *self.retired]
        return Manifest(
            self.path.name,
            self.profile.name,
            self.code.name,
            self.warnings,
            self.records,
            identities,
            written,
        )

    def _add(
        self, figure: Figure, identity: Identity, override: Override, key: str, outcome: Outcome
    ) -> None:
        names = export.sheet_names(f"{identity.id}.svg", [sheet.kind for sheet in outcome.sheets])
        svgs = {
            self.files.inside + name: sheet.svg for name, sheet in zip(names, outcome.sheets, strict=True)
        }
        source = source_hash(identity.words, identity.art, self.code.name)
        if edited := self.files.edited_sheets(identity.id, svgs):
            self.edited.add(identity.id)
            if not override.omit:
                outcome = self._as_edited(
                    edited, outcome, self.files.drawn_from(identity.id) in (None, source)
                )
                svgs = {name: svg for name, svg in edited.items() if svg is not None and outcome.sheets}
                key = key_of(key, *edited.values())
                self.cache.put(key, outcome)
        elif elsewhere := self.files.edits_elsewhere(identity.id):
            doubt = f"It was edited for another medium or paper ({elsewhere[0]}). Make the same change here."
            outcome = replace(outcome, reasons=[*outcome.reasons, doubt])
        for name, svg in svgs.items():
            self.sheets[name] = svg, Written(sha256(svg), identity.id, source)
        self.keys.append(key)
        self.outcomes.append(outcome)
        self.records.append(
            make_record(figure, identity, outcome, list(svgs), override.print_page, self.code)
        )

    def _as_edited(self, sheets: dict[str, bytes | None], drawn: Outcome, same_source: bool) -> Outcome:
        try:
            checked = check_edited([svg for svg in sheets.values() if svg is not None], self.profile)
        except InputError as error:
            reason = f"Its edited sheet cannot be read ({', '.join(sheets)}): {error}"
            return Outcome("edited", failed=True, reasons=[reason], previews=drawn.previews)
        reasons = [f"Its sheet {name} is missing. Restore it." for name, svg in sheets.items() if svg is None]
        if not same_source:
            reasons.append(
                "Its caption, art or braille code has changed since it was edited. Bring the edit up to date."
            )
        elif drawn.sheets:
            reasons += [f"Before the edit: {reason}" for reason in drawn.reasons]
        return replace(
            checked, reasons=reasons, subjects=drawn.subjects, credits=drawn.credits, previews=drawn.previews
        )

    def _unmatched_names(self) -> list[str]:
        names = [name for identity in self.identities for name in (identity.label, identity.id) if name]
        for name in self.plan.options.reprint:
            if name not in names:
                raise InputError(
                    f"{self.path.name} has no figure {name!r} to reprint. {suggest(name, names)}"
                )
        return [
            f"tacbatch.toml names the figure {name!r}, which is not in this book."
            for name in self.plan.options.figures
            if name not in names
        ]

    def _unused_edits(self, present: set[str]) -> list[str]:
        return [
            f"{name} is kept, but is no sheet of a figure in this book."
            for name in self.files.edits_but(present)
        ]
