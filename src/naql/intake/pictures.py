"""Tells a picture of text from a photograph or a chart, without OCR. This runs in the isolated child."""

from io import BytesIO

import numpy as np
from PIL import Image, ImageOps

_LOWEST_LINE = 9
_EDGES_IN_A_LINE = 50
"""How often a row of pixels passes between ink and paper, in some five words."""
_INK, _PAPER = 60, 25
_WIDTH_FOR_OCR = 1800


def shows_text(picture: Image.Image) -> bool:
    """Whether it has three evenly spaced lines of dense strokes, on a plain ground."""
    pixels = np.asarray(_as_printed(picture), np.int16)
    contrast = np.abs(pixels - np.median(pixels[::4, ::4], axis=1).repeat(4)[: len(pixels), None])
    edges = np.count_nonzero(np.diff(contrast > _INK, axis=1), axis=1)
    is_in_line = edges > max(_EDGES_IN_A_LINE, edges.max() / 4)
    bands = np.flatnonzero(np.diff(is_in_line, prepend=False, append=False)).reshape(-1, 2)
    tops, bottoms = bands[bands[:, 1] - bands[:, 0] >= _LOWEST_LINE].T
    pitches = np.diff(tops + bottoms) / 2
    is_paragraph = (np.abs(np.diff(pitches)) < 0.2 * pitches[1:]) & (pitches[1:] < 5 * (bottoms - tops)[2:])
    return bool(is_paragraph.any() and np.mean(contrast < _PAPER) > 0.6)


def for_ocr(picture: Image.Image) -> bytes:
    buffer = BytesIO()
    _as_printed(picture).save(buffer, "PNG", compress_level=1)
    return buffer.getvalue()


def text_in_file(data: bytes) -> bytes | None:
    """A PNG for Tesseract, if the picture shows text."""
    picture = Image.open(BytesIO(data))
    picture.thumbnail((_WIDTH_FOR_OCR, 4 * _WIDTH_FOR_OCR), reducing_gap=1.0)
    return for_ocr(picture) if shows_text(picture) else None


def _as_printed(picture: Image.Image) -> Image.Image:
    """Upright, on white, and large enough: Tesseract misreads letters at a screen's size."""
    inked = ImageOps.exif_transpose(picture).convert("RGBA")
    printed = Image.alpha_composite(Image.new("RGBA", inked.size, "white"), inked).convert("L")
    return ImageOps.scale(printed, min(max(_WIDTH_FOR_OCR / printed.width, 1), 3))
