"""Holds the engine in the parent process: loaded when first needed, and asked for each prompt once."""

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from tacbatch.captions.vocabulary import unusable_model
from tacbatch.errors import MissingDependencyError

if TYPE_CHECKING:
    import torch

    from tacbatch.engine.engine import Engine


def find_device(name: str) -> "torch.device":
    from tacbatch.engine.devices import NoDeviceError, choose_device

    try:
        return choose_device(name)
    except NoDeviceError as error:
        raise MissingDependencyError(str(error)) from error


class Painter:
    def __init__(self, model: Path, device: str) -> None:
        self._model, self._device = model, device
        self._engine: Engine | None = None
        self._inks: dict[str, NDArray[np.bool_] | None] = {}
        if device not in ("auto", "cpu"):
            find_device(device)  # a device asked for by name must exist, whether or not this book needs it

    def paint(self, prompts: Iterable[str]) -> dict[str, NDArray[np.bool_] | None]:
        """Each prompt's ink, or None where the engine only scribbled."""
        prompts = list(dict.fromkeys(prompts))
        if new := [prompt for prompt in prompts if prompt not in self._inks]:
            for prompt, picture in zip(new, self._loaded().draw(new), strict=True):
                self._inks[prompt] = picture.ink if picture.sure else None
        return {prompt: self._inks[prompt] for prompt in prompts}

    def _loaded(self) -> "Engine":
        from tacbatch.engine.engine import Engine, ModelError

        if self._engine is None:
            try:
                self._engine = Engine.load(self._model, find_device(self._device))
            except ModelError as error:
                raise unusable_model(self._model, error) from error
        return self._engine
