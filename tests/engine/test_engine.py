import shutil

import numpy as np
import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st
from torch import nn

import tacbatch
from tacbatch.captions.vocabulary import load_vocabulary
from tacbatch.engine.bart import BartSizes, GraphicBart
from tacbatch.engine.decoding import decode_parallel, decode_stepwise
from tacbatch.engine.engine import Engine
from tacbatch.engine.tokenizer import PAD, encode_prompts
from tacbatch.engine.vqvae import VQVAESizes
from tacbatch.resources import MODEL

PROMPTS = ["daisy", "spotted cow (side view)", "butterfly (top view)", "bare tree"]
GPUS = [
    pytest.param(
        "cuda", marks=pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a CUDA device")
    ),
    pytest.param("mps", marks=pytest.mark.skipif(not torch.backends.mps.is_available(), reason="needs MPS")),
]


@pytest.fixture(scope="module")
def engine():
    return Engine.load(MODEL, torch.device("cpu"))


def overlap(one, other):
    return np.sum(one & other) / np.sum(one | other)


def test_prompts_are_lower_cased_and_cut_or_padded_to_64_tokens(engine):
    short, loud, long = encode_prompts(engine.tokenizer, ["a cow", "A COW", "cow " * 200])
    assert (short == loud).all()
    assert (len(short), short[-1], long[-1] != PAD) == (64, PAD, True)


def test_the_network_is_the_published_one(engine):
    text, graphic = engine.bart.encoder.embed_tokens.weight, engine.bart.decoder.embed_tokens.weight
    latents = engine.vqvae.widen(engine.vqvae.codebook)
    assert text.data_ptr() != graphic.data_ptr()
    assert graphic.shape == (len(latents) + 1, latents.shape[1])
    assert [type(layer) for layer in engine.bart.bridge] == [nn.Linear, nn.ReLU, nn.Linear]


@pytest.mark.parametrize("device", ["cpu", *GPUS])
@torch.inference_mode()
def test_parallel_decoding_gives_the_greedy_tokens(device):
    engine = Engine.load(MODEL, torch.device(device))
    text = engine.bart.read(encode_prompts(engine.tokenizer, [*PROMPTS, "mitochondrion"]).to(device))
    decoded = decode_parallel(engine.bart, text)
    assert torch.equal(decoded.tokens, decode_stepwise(engine.bart, text))
    assert decoded.passes[:-1].max() <= 4


@settings(max_examples=3)
@given(st.integers(0, 1000))
def test_parallel_decoding_is_exact_for_untrained_weights_too(seed):
    torch.manual_seed(seed)
    bart = GraphicBart(BartSizes(20, 16, 2, 16, 1, 1), VQVAESizes(32, 4, 16, 4, 4)).double().eval()
    nn.init.normal_(bart.decoder.embed_tokens.weight, std=0.3)
    with torch.inference_mode():
        text = bart.read(torch.tensor([[3, 4, PAD], [5, 6, 7]]))
        decoded = decode_parallel(bart, text)
        assert torch.equal(decoded.tokens, decode_stepwise(bart, text))
    assert decoded.passes.min() > 4


def test_a_picture_does_not_depend_on_its_batch(engine):
    for prompt, together in zip(PROMPTS, engine.draw(PROMPTS), strict=True):
        assert np.array_equal(next(engine.draw([prompt])).ink, together.ink)


@pytest.mark.parametrize("device", GPUS)
def test_a_gpu_draws_what_the_cpu_draws(engine, device):
    on_gpu = Engine.load(MODEL, torch.device(device)).draw(PROMPTS)
    assert all(overlap(a.ink, b.ink) > 0.99 for a, b in zip(engine.draw(PROMPTS), on_gpu, strict=True))


def test_taught_prompts_are_sure_and_a_scribble_is_not(engine):
    taught = [
        drawing.prompt for subject in load_vocabulary(MODEL).subjects[::20] for drawing in subject.drawings
    ]
    assert all(picture.sure for picture in engine.draw(taught))
    assert not next(engine.draw(["mitochondrion"])).sure


def test_pictures_need_only_the_weights_and_a_damaged_model_is_named(tmp_path):
    model = shutil.copytree(MODEL, tmp_path / "model", ignore=shutil.ignore_patterns("drawings*", "recipe*"))
    assert tacbatch.draw("a cow", tmp_path / "cow.svg", model=model).status == "draft"
    for content in (b"cut short", (model / "vqvae.safetensors").read_bytes()):
        (model / "bart.safetensors").write_bytes(content)
        with pytest.raises(tacbatch.InputError, match="not a usable model"):
            tacbatch.draw("a cow", tmp_path / "cow.svg", model=model)


def test_the_model_folder_is_under_30_mb():
    assert sum(file.stat().st_size for file in MODEL.rglob("*")) < 30e6
