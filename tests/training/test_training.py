import shutil

import numpy as np
import pytest
import torch
from scipy import ndimage

from tacbatch.captions.vocabulary import load_vocabulary
from tacbatch.engine import loop
from tacbatch.errors import InputError
from tacbatch.resources import MODEL
from tacbatch.training.build import build_engine
from tacbatch.training.rasters import redraw
from tacbatch.training.recipe import read_recipe
from tacbatch.training.sources import gather_drawings

RECIPE = """
seed = 1
vqvae = { codes = 64, code_width = 4, latent_width = 32, fine_channels = 16, coarse_channels = 16 }
bart = { text_tokens = 300, width = 32, heads = 2, feed_forward = 32, encoder_layers = 1, decoder_layers = 1 }
schedule.vqvae = { steps = STEPS, batch = 4, rate = 1e-2 }
schedule.bart = { steps = STEPS, batch = 2, rate = 2e-2 }
schedule.redrawing = { steps = STEPS, batch = 2, rate = 5e-3 }
sources.own = { layout = "folder", folder = "drawings" }
sources.pinned = { layout = "iconify", package = "icons@1.0.0", sha256 = "0" }
"""
HEADINGS = "name,attribute,view,source,icon,edit,licence,also\n"
CPU = torch.device("cpu")


def recipe(folder, steps, rows="plate,,,own,plate,,CC0-1.0,dish\nbox,,,own,box,,CC0-1.0,\n"):
    shutil.copytree(MODEL / "drawings", folder / "drawings", dirs_exist_ok=True)
    (folder / "recipe.toml").write_text(RECIPE.replace("STEPS", str(steps)))
    (folder / "drawings.csv").write_text(HEADINGS + rows)
    return read_recipe(folder / "recipe.toml")


def test_a_small_recipe_learns_its_drawings(tmp_path):
    built = build_engine(recipe(tmp_path, 300), tmp_path / "out", tmp_path / "work", CPU, lambda *_: None)
    assert built.left_out == ()
    assert [subject.words() for subject in load_vocabulary(tmp_path / "out").subjects] == [
        ["plate", "dish"],
        ["box"],
    ]


@pytest.mark.parametrize("stage", ["vqvae", "bart", "redrawing"])
def test_an_interrupted_run_resumes_to_the_same_weights(tmp_path, monkeypatch, stage):
    monkeypatch.setattr(loop, "CHECKPOINT_SECONDS", 0)
    small, steps = recipe(tmp_path, 8), []

    def interrupt(now, done, _):
        if (now, done) == (stage, 5):
            raise KeyboardInterrupt

    whole = build_engine(small, tmp_path / "whole", tmp_path / "one", CPU, lambda *_: None)
    with pytest.raises(KeyboardInterrupt):
        build_engine(small, tmp_path / "resumed", tmp_path / "two", CPU, interrupt)
    build_engine(
        small, tmp_path / "resumed", tmp_path / "two", CPU, lambda now, done, _: steps.append((now, done))
    )
    assert [done for now, done in steps if now == stage] == [6, 7, 8]
    for name in ("bart.safetensors", "vqvae.safetensors"):
        assert (tmp_path / "whole" / name).read_bytes() == (tmp_path / "resumed" / name).read_bytes()
    assert whole.left_out == ("plate", "box")  # eight steps teach nothing, and nothing is offered


def test_a_source_that_is_not_the_pinned_one_is_refused(tmp_path):
    (tmp_path / "sources").mkdir()
    (tmp_path / "sources" / "icons-1.0.0.tgz").write_bytes(b"something else")
    with pytest.raises(InputError, match="sha256"):
        gather_drawings(recipe(tmp_path, 1, "cow,,,pinned,cow,,MIT,\n"), tmp_path, lambda _: None)


def test_a_gap_is_closed_from_the_coloured_version():
    svg = '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 72 72">{}</svg>'
    gapped = svg.format('<path d="M30 10H10V60H60V10H45" fill="none" stroke="#000" stroke-width="2"/>')
    body = svg.format('<path d="M10 10H60V60H10Z" fill="#fc0"/>')
    assert not ndimage.binary_fill_holes(redraw(gapped, "lines") > 127)[128, 128]
    assert ndimage.binary_fill_holes(redraw(gapped, "lines", body) > 127)[128, 128]


def test_a_filled_icon_becomes_its_outline():
    disc = '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 9 9"><circle cx="4" cy="4" r="3"/></svg>'
    radii = np.hypot(*(np.argwhere(redraw(disc, "filled") > 127) - 127.5).T)
    assert 116 < radii.min() < radii.max() < 124


def test_the_shipped_vocabulary_is_the_recipes_and_every_drawing_has_a_licence():
    shipped = read_recipe(MODEL / "recipe.toml")
    entries = [entry for entry in shipped.entries if entry.name not in shipped.withheld]
    subjects = load_vocabulary(MODEL).subjects
    assert {drawing.prompt for subject in subjects for drawing in subject.drawings} == {
        e.prompt for e in entries
    }
    assert sorted(word for subject in subjects for word in subject.also) == sorted(
        word.strip() for entry in entries for word in entry.also.split(";") if word
    )
    assert {entry.licence for entry in entries} == {"CC0-1.0", "CC-BY-3.0", "CC-BY-SA-4.0"}
