"""Builds an engine from a recipe: drawings, VQ-VAE, BART, then a check of every subject."""

import hashlib
import json
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch

from tacbatch.engine.bart import GraphicBart
from tacbatch.engine.engine import Engine
from tacbatch.engine.loop import Run
from tacbatch.engine.tokenizer import encode_prompts, train_tokenizer
from tacbatch.engine.train_bart import train_bart
from tacbatch.engine.train_redrawing import train_redrawing
from tacbatch.engine.train_vqvae import train_vqvae
from tacbatch.engine.vqvae import VQVAE

from .recipe import Entry, Recipe, fingerprint
from .sources import gather_drawings

LEAST_OVERLAP = 0.8  # ink IoU with its source, below which a drawing is left out of the vocabulary
VOCABULARY_FORMAT = 1

Report = Callable[[str, int, int], None]  # stage, done, total


@dataclass(frozen=True)
class Built:
    overlaps: dict[str, float]  # ink IoU of each prompt's picture with its source
    left_out: tuple[str, ...]


def build_engine(recipe: Recipe, out: Path, work: Path, device: torch.device, report: Report) -> Built:
    """Everything slow is kept in `work`, and a second call carries on from there."""
    entries = recipe.entries
    drawings = gather_drawings(recipe, work, lambda done: report("Drawings", done, len(entries)))
    ink = torch.from_numpy(drawings).float() / 255
    prompts = [entry.prompt for entry in entries]

    def run(network: str, *inputs: object) -> Run:
        schedule = recipe.schedules[network]
        checkpoint = work / f"{network}-{fingerprint(recipe.seed, schedule, *inputs)}.pt"
        torch.manual_seed(recipe.seed)
        return Run(schedule, recipe.seed, device, checkpoint, lambda n, _: report(network, n, schedule.steps))

    vqvae_run = run("vqvae", recipe.vqvae, hashlib.sha256(drawings.data).hexdigest())
    vqvae = VQVAE(recipe.vqvae)
    train_vqvae(vqvae, ink, vqvae_run)
    with torch.no_grad():
        tokens = torch.cat([vqvae.tokenise(batch.to(device)) for batch in ink.split(32)])

    tokenizer = train_tokenizer(prompts, recipe.bart.text_tokens)
    bart_run = run("bart", recipe.bart, vqvae_run.checkpoint.name, prompts)
    bart = GraphicBart(recipe.bart, recipe.vqvae)
    train_bart(bart, encode_prompts(tokenizer, prompts), tokens, bart_run)

    train_redrawing(vqvae, tokens, ink, run("redrawing", vqvae_run.checkpoint.name))

    out.mkdir(parents=True, exist_ok=True)
    for name, content in Engine(tokenizer, bart, vqvae).files().items():
        (out / name).write_bytes(content)

    # Checked as stored, in float16, since that is what users run.
    overlaps, taught = {}, []
    for entry, source, picture in zip(
        entries, drawings > 127, Engine.load(out, device).draw(prompts), strict=True
    ):
        overlaps[entry.prompt] = np.sum(source & picture.ink) / np.sum(source | picture.ink)
        if picture.sure and overlaps[entry.prompt] >= LEAST_OVERLAP:
            taught.append(entry)
        report("Checking", len(overlaps), len(entries))
    (out / "vocabulary.json").write_text(_vocabulary(recipe, taught), encoding="utf-8")
    return Built(overlaps, tuple(entry.prompt for entry in entries if entry not in taught))


def _vocabulary(recipe: Recipe, taught: list[Entry]) -> str:
    """One drawing a line, so that a change to the list reads well in a diff."""
    rows = [
        {
            "prompt": entry.prompt,
            "name": entry.name,
            "attribute": entry.attribute,
            "view": entry.view,
            "also": [word.strip() for word in entry.also.split(";") if word.strip()],
            "source": entry.source,
        }
        for entry in taught
        if entry.name not in recipe.withheld
    ]
    credits = json.dumps({name: source.credit for name, source in recipe.sources.items()})
    lines = ",\n".join(json.dumps(row, ensure_ascii=False) for row in rows)
    return f'{{"format": {VOCABULARY_FORMAT},\n"credits": {credits},\n"drawings": [\n{lines}\n]}}\n'
