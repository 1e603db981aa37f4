"""Times parallel decoding against the same weights run token by token with a cache, in float32.

python benchmarks/decoding.py [--device cuda]
"""

import argparse
import json
import random
import statistics
import time
from collections.abc import Callable

import torch

from tacbatch.engine.bart import Text
from tacbatch.engine.decoding import decode_parallel, decode_stepwise
from tacbatch.engine.devices import choose_device
from tacbatch.engine.engine import Engine, batch_size
from tacbatch.engine.tokenizer import encode_prompts
from tacbatch.resources import MODEL


def timed(engine: Engine, decode: Callable[[Text], torch.Tensor], prompts: list[str], batch: int):
    """Seconds from words to tokens on the host, and the tokens."""
    start, tokens = time.perf_counter(), []
    for first in range(0, len(prompts), batch):
        ids = encode_prompts(engine.tokenizer, prompts[first : first + batch])
        tokens.append(decode(engine.bart.read(ids.to(engine.vqvae.codebook.device))).cpu())
    return time.perf_counter() - start, torch.cat(tokens)


@torch.inference_mode()
def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--device", default="auto")
    device = choose_device(parser.parse_args().device)
    engine = Engine.load(MODEL, device)
    prompts = [row["prompt"] for row in json.loads((MODEL / "vocabulary.json").read_bytes())["drawings"]]
    chooser = random.Random(1)
    print(f"{device}, {torch.get_num_threads()} threads, torch {torch.__version__}")
    for size, rounds in ((1, 30), (64, 4)):
        ours, baseline, same = [], [], 0
        for _ in range(rounds + 1):  # the first round warms up
            chosen = chooser.sample(prompts, size)
            fast = timed(
                engine, lambda text: decode_parallel(engine.bart, text).tokens, chosen, batch_size(device)
            )
            slow = timed(engine, lambda text: decode_stepwise(engine.bart, text), chosen, size)
            ours.append(fast[0])
            baseline.append(slow[0])
            same += int((fast[1] == slow[1]).all(1).sum())
        parallel, stepwise = statistics.median(ours[1:]), statistics.median(baseline[1:])
        print(
            f"{size:>2} at a time: parallel {parallel * 1000:.0f} ms, stepwise {stepwise * 1000:.0f} ms, "
            f"{stepwise / parallel:.1f}x; identical tokens for {same} of {size * (rounds + 1)}"
        )


if __name__ == "__main__":
    main()
