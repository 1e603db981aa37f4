"""Runs a training job."""

from pathlib import Path

from tacbatch.training.build import Built, build_engine
from tacbatch.training.recipe import read_recipe

from .folder import writing
from .options import options_from
from .painter import find_device
from .studio import Progress


def train_engine(recipe: Path, out: Path, work: Path, device: str | None, progress: Progress) -> Built:
    plan, chosen = read_recipe(recipe), find_device(options_from({"device": device}).device)
    for folder in (out, work):  # found out now, rather than after the training
        with writing(folder):
            folder.mkdir(parents=True, exist_ok=True)
    with writing(work):
        return build_engine(plan, out, work, chosen, progress)
