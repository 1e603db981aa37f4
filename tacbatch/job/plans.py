"""Turns options into what drawing needs, and a book's figures into outcomes, from the cache where it can."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from tacbatch import export, sheets
from tacbatch.braille import get_code
from tacbatch.captions.vocabulary import load_vocabulary
from tacbatch.errors import BrokenArt, InputError
from tacbatch.figure import Figure
from tacbatch.manuscripts import Manuscript

from .cache import OutcomeCache
from .hashes import hash_files, key_of, program_hash
from .options import Options, Override
from .outcome import Outcome
from .routing import Task, failure
from .studio import ART_SECONDS, WORDS_SECONDS, Studio

MODEL_FILES = ("config.json", "tokenizer.json", "vocabulary.json", "bart.safetensors", "vqvae.safetensors")


@dataclass(frozen=True)
class Plan:
    """Options with their names looked up, and so known to be usable."""

    options: Options
    settings: export.Settings
    key: str  # a hash of all, besides a figure itself, that decides how it is drawn

    @classmethod
    def of(cls, options: Options) -> "Plan":
        profile, code = sheets.load_profile(options.medium, options.paper), get_code(options.braille)
        settings = export.Settings(profile, code, options.format, options.dpi)
        export.paginate((), options.first_page)
        load_vocabulary(Path(options.model))
        model = hash_files(Path(options.model) / name for name in MODEL_FILES)
        return cls(
            options, settings, key_of(program_hash(), model, profile, code.name, code.version, options.route)
        )

    def task(self, figure: Figure, override: Override) -> Task:
        unnumbered = replace(figure, label=None, label_word=None, page=None, print_page=None, doubts=())
        override = replace(override, print_page="")
        return Task(unnumbered, override, self.options.route, self.settings, Path(self.options.model))


def plans_for(books: Sequence[Options]) -> list[Plan]:
    """A plan for each book. Making one hashes the whole model, so books with the same options share it."""
    distinct = {key_of(options): options for options in books}
    plans = {key: Plan.of(options) for key, options in distinct.items()}
    return [plans[key_of(options)] for options in books]


def draw_book(
    manuscript: Manuscript, overrides: Sequence[Override], plan: Plan, cache: OutcomeCache, studio: Studio
) -> tuple[list[str], dict[str, Outcome], int]:
    """Each figure's cache key, the outcome for each key, and how many had to be drawn."""
    tasks = [
        plan.task(figure, override) for figure, override in zip(manuscript.figures, overrides, strict=True)
    ]
    keys = [key_of(plan.key, task.figure, task.override) for task in tasks]
    firsts = {key: index for index, key in reversed(list(enumerate(keys)))}
    outcomes = {key: kept for key in firsts if (kept := cache.get(key))}
    wanted = sorted(index for key, index in firsts.items() if key not in outcomes)
    total = len(firsts)

    def with_art() -> Iterator[tuple[int, Task]]:
        for index in wanted:
            task = tasks[index]
            try:
                yield index, replace(task, panels=manuscript.artwork(index))
            except (BrokenArt, InputError) as error:
                if task.override.omit or (task.override.route or task.route) in ("picture", "diagram"):
                    yield index, task
                else:
                    outcomes[keys[index]] = failure(error)

    seconds = sum(WORDS_SECONDS if tasks[index].figure.art == "none" else ART_SECONDS for index in wanted)
    studio.progress("Drawing", len(outcomes), total)
    painter = studio.painter(Path(plan.options.model), plan.options.device)
    for index, outcome in studio.draw(with_art(), seconds, painter):
        outcomes[keys[index]] = outcome
        cache.put(keys[index], outcome)
        studio.progress("Drawing", len(outcomes), total)
    return keys, outcomes, len(wanted)
