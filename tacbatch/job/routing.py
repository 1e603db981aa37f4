"""Chooses each figure's route and draws it. Runs in workers, so it never loads torch."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from tacbatch import diagrams
from tacbatch.captions.scene import Scene, read_scene
from tacbatch.captions.vocabulary import load_vocabulary
from tacbatch.drawing.model import Graphic
from tacbatch.errors import BrokenArt, Declined, TacbatchError
from tacbatch.export import Settings
from tacbatch.figure import CHART, Artwork, Figure, Route

from .finishing import finish
from .options import Override
from .outcome import Outcome

T = TypeVar("T")

PREVIEW_PIXELS = 560
# Word's own guesses, and file names, say nothing that can be trusted.
_EMPTY_ALT = re.compile(
    r"automatically generated|generated with \w+ confidence|AI-generated content|^\S+\.\w{3,4}$|^\W*$|://",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Task:
    """All that decides how one figure is drawn. Not its number or page, which are stamped at export."""

    figure: Figure
    override: Override
    route: str
    settings: Settings
    model: Path
    panels: tuple[Artwork, ...] = ()


@dataclass(frozen=True)
class Order:
    """A figure that waits for the engine's pictures."""

    task: Task
    scene: Scene
    previews: list[bytes]
    inks: Mapping[str, NDArray[np.bool_] | None] | None = (
        None  # None for a picture that came out as a scribble
    )


def draw_figure(task: Task) -> Outcome | Order:
    previews: list[bytes] = []

    def attempt() -> Outcome | Order:
        if task.panels:
            previews.extend(_previews(task.panels))
        if task.override.omit:
            raise Declined("It is omitted in tacbatch.toml.")
        found = _route(task)
        return Order(replace(task, panels=()), found, previews) if isinstance(found, Scene) else found

    result = _contained(attempt)
    return result if isinstance(result, Order) else replace(result, previews=previews)


def draw_order(order: Order) -> Outcome:
    def attempt() -> Outcome:
        from tacbatch.pictures import picture_graphic

        items = order.scene.items
        inks = {prompt: ink for prompt, ink in (order.inks or {}).items() if ink is not None}
        if unsure := [item.name for item in items if item.drawing.prompt not in inks]:
            raise Declined(
                f"The engine is not sure of its {unsure[0]}. Supply line art, or retrain the model."
            )
        return replace(
            _finished(order.task, "picture", picture_graphic(order.scene, inks)),
            subjects=[{"name": item.name, "count": item.count} for item in items],
            credits=sorted({item.drawing.credit for item in items} - {""}),
        )

    return replace(_contained(attempt), previews=order.previews)


def usable_alt(figure: Figure) -> str:
    return "" if not figure.alt or _EMPTY_ALT.search(figure.alt.strip()) else figure.alt


def failure(cause: Exception) -> Outcome:
    if isinstance(cause, BrokenArt | TacbatchError):
        return Outcome(failed=True, reasons=[str(cause)])
    fault = f"{type(cause).__name__}: {cause}".splitlines()[0]
    return Outcome(
        failed=True, reasons=[f"tacbatch could not draw it ({fault}). Draw it by hand, or omit it."]
    )


def _contained(attempt: Callable[[], T]) -> T | Outcome:
    try:
        return attempt()
    except Declined as reason:
        return Outcome(reasons=[str(reason)])
    except Exception as error:  # whatever goes wrong with one figure, the book goes on
        return failure(error)


def _previews(panels: tuple[Artwork, ...]) -> list[bytes]:
    from tacbatch import artwork

    previews = []
    for panel in panels:
        try:
            previews.append(artwork.preview(panel, PREVIEW_PIXELS))
        except (BrokenArt, Declined):
            continue  # the route that needs this art says what is wrong with it
    return previews


def _route(task: Task) -> Outcome | Scene:
    route = task.override.route or task.route
    if route == "picture":
        return _scene(task)
    if any(panel.media_type == CHART for panel in task.panels):
        return _finished(task, "diagram", _chart(task.panels))
    if route == "trace" or (route == "auto" and task.panels):
        return _from_art(task, fall_back=route == "auto")
    unused = ("It is built from its words, not its art. Compare it with the print.",) if task.panels else ()
    if graphic := _diagram(task):
        return _finished(task, "diagram", replace(graphic, doubts=unused + graphic.doubts))
    if route == "diagram":
        raise Declined("The words describe no diagram that can be built. Give its kind and its values.")
    return _scene(task)


def _from_art(task: Task, fall_back: bool) -> Outcome | Scene:
    from tacbatch import artwork

    if not task.panels:
        raise Declined("It has no art to trace. Add the art to the manuscript, or use another route.")
    try:
        alt = usable_alt(task.figure) or None
        graphic = artwork.trace(task.panels, task.figure.caption, alt, print_size=task.override.print_size)
        return _finished(task, "trace", graphic)
    except Declined as reason:
        if not fall_back or task.override.print_size:
            raise
        try:
            if isinstance(reason, artwork.Photograph):
                scene = _scene(task)
                doubt = (
                    "The print is a photograph, and the sheet is a general drawing of what its words name."
                )
                note = "A general drawing replaces the photograph."
                return replace(scene, doubts=(doubt, *scene.doubts), notes=(note, *scene.notes))
            if built := _diagram(task):
                doubt = f"Built from its words: compare it with the print. The art was not used: {reason}"
                return _finished(task, "diagram", replace(built, doubts=(doubt, *built.doubts)))
        except Declined:
            pass  # the art's own reason is the one to act on
        raise reason from None


def _chart(panels: tuple[Artwork, ...]) -> Graphic:
    graphics = [diagrams.from_chart(panel.data) for panel in panels if panel.media_type == CHART]
    others = (
        ("Only its charts are drawn, and not the art beside them.",) if len(graphics) < len(panels) else ()
    )
    return Graphic(
        tuple(part for graphic in graphics for part in graphic.parts),
        tuple(dict.fromkeys(note for graphic in graphics for note in graphic.notes)),
        (*(doubt for graphic in graphics for doubt in graphic.doubts), *others),
    )


def _wordings(task: Task) -> list[str]:
    """The texts to draw from, best first. An author's own request is never second-guessed."""
    figure = task.figure
    if asked := task.override.wording or figure.request:
        return [asked]
    return list(dict.fromkeys(text for text in (figure.caption, usable_alt(figure)) if text.strip())) or [""]


def _diagram(task: Task) -> Graphic | None:
    refusals = []
    for text in _wordings(task):
        try:
            if graphic := diagrams.from_words(text):
                return graphic
        except Declined as reason:
            refusals.append(reason)
    if refusals:
        raise refusals[-1]
    return None


def _scene(task: Task) -> Scene:
    vocabulary, figure = load_vocabulary(task.model), task.figure
    requested = figure.kind == "placeholder" or bool(task.override.wording or figure.request)
    scenes, refusals, unread = [], [], []
    for text in _wordings(task):
        try:
            scenes.append(read_scene(text, vocabulary, requested))
        except Declined as reason:
            refusals.append(reason)
            unread.append(text)
    if not scenes:
        raise refusals[0]
    scene = scenes[0]
    if unread or (scenes[-1].items, scenes[-1].doubts) != (scene.items, scene.doubts):
        used, other = ("alt text", "caption") if figure.caption in unread else ("caption", "alt text")
        doubt = f"It is drawn from its {used}, and its {other} says more or something else. Compare them."
        return replace(scene, doubts=(*scene.doubts, doubt))
    return scene


def _finished(task: Task, route: Route, graphic: Graphic) -> Outcome:
    if task.override.print_size and route != "trace":
        doubt = "tacbatch.toml asks for print size, which only traced art has. Check any measurements."
        graphic = replace(graphic, doubts=(*graphic.doubts, doubt))
    return finish(route, graphic, task.figure.caption, task.override.labels, task.settings)
