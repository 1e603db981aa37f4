"""Reads print text with the models that come in the rapidocr wheel: on one thread, and never downloading."""

import unicodedata
from dataclasses import dataclass
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from tacbatch.errors import MissingDependencyError

Box = tuple[float, float, float, float]  # left, top, right, bottom, in pixels

_LINE_HEIGHT = 48  # what the recogniser was trained on
_STRIDE = 32  # the detector takes multiples of this
_EAST_ASIAN = 0x2E80  # from here on, characters are likelier to be misread marks than text we can braille


@dataclass(frozen=True)
class TextLine:
    text: str
    box: Box
    confidence: float  # often high for a wrong reading


def read(image: np.ndarray, longest_side: int = 1280) -> list[TextLine]:
    """The upright lines of text in an RGB image, from the top. Text is sought at `longest_side` pixels."""
    lines = []
    for corners in detect(image, longest_side / max(image.shape[:2])):
        (left, top), (right, bottom) = corners.min(0).tolist(), corners.max(0).tolist()
        text, confidence = recognise(image[int(top) : int(bottom) + 1, int(left) : int(right) + 1])
        if text:
            lines.append(TextLine(text, (left, top, right, bottom), confidence))
    return sorted(lines, key=lambda line: (line.box[1], line.box[0]))


def detect(image: np.ndarray, scale: float = 1) -> list[np.ndarray]:
    """The four corners of each line of text in an RGB image, which is enlarged by `scale` for the search."""
    session = _session("det")
    from rapidocr.ch_ppocr_det.utils import DBPostProcess

    height, width = image.shape[:2]
    size = [max(1, round(side * scale / _STRIDE)) * _STRIDE for side in (width, height)]
    boxes, _ = DBPostProcess(box_thresh=0.5, unclip_ratio=1.6, use_dilation=True)(
        _run(session, image, size), (height, width)
    )
    return [np.asarray(box, float) for box in boxes]


def recognise(line: np.ndarray) -> tuple[str, float]:
    """The text of an RGB image of one line, and the probability of its least certain character."""
    width = min(max(round(line.shape[1] * _LINE_HEIGHT / line.shape[0]), 16), 3200)
    characters, allowed = _alphabet()
    scores = _run(_session("rec"), line, [width, _LINE_HEIGHT])[0][:, allowed]
    best = scores.argmax(1)
    starts = np.flatnonzero(np.diff(best, prepend=-1))
    peaks = np.maximum.reduceat(scores.max(1), starts)
    found = [(characters[index], peak) for index, peak in zip(best[starts], peaks, strict=True) if index]
    text = unicodedata.normalize("NFC", "".join(character for character, _ in found)).strip()
    return text, float(min((peak for character, peak in found if character != " "), default=0))


def _run(session: Any, image: np.ndarray, size: list[int]) -> np.ndarray:
    shrinking = size[1] < image.shape[0]
    resized = cv2.resize(image, size, interpolation=cv2.INTER_AREA if shrinking else cv2.INTER_CUBIC)
    batch = resized[None, :, :, ::-1].transpose(0, 3, 1, 2).astype(np.float32) / 127.5 - 1
    return np.asarray(session.run(None, {session.get_inputs()[0].name: batch})[0])


@cache
def _alphabet() -> tuple[list[str], np.ndarray]:
    listed = _session("rec").get_modelmeta().custom_metadata_map["character"].splitlines()
    characters = ["", *listed, " "]
    allowed = [index for index, text in enumerate(characters) if not text or ord(text[0]) < _EAST_ASIAN]
    return [characters[index] for index in allowed], np.array(allowed)


@cache
def _session(task: str) -> Any:
    package = find_spec("rapidocr")
    models = sorted(Path(package.origin or "").parent.glob(f"models/*_{task}_*.onnx")) if package else []
    if not models or not find_spec("onnxruntime"):
        raise MissingDependencyError(
            "OCR's models are missing: run `pip install --force-reinstall rapidocr onnxruntime`."
        )
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.log_severity_level = 3
    return onnxruntime.InferenceSession(models[-1], options, providers=["CPUExecutionProvider"])
