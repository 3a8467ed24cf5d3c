"""Tells a picture of text from a photograph or a chart, without OCR. This runs in the isolated child."""

from contextlib import suppress
from io import BytesIO
from zipfile import ZipFile

import numpy as np
from PIL import Image, ImageOps

_LOWEST_LINE = 9
_EDGES_IN_A_LINE = 50
"""How often a row of pixels passes between ink and paper, in some five words."""
_INK, _PAPER = 60, 25
_WIDEST = 2600
_WIDTH_FOR_OCR = 1800


def png_if_text(picture: Image.Image) -> bytes | None:
    """A PNG for Tesseract, if it has three evenly spaced lines of dense strokes on a plain ground."""
    grey = picture.convert("L")
    pixels = np.asarray(grey, np.int16)
    contrast = np.abs(pixels - np.median(pixels[::4, ::4], axis=1).repeat(4)[: len(pixels), None])
    edges = np.count_nonzero(np.diff(contrast > _INK, axis=1), axis=1)
    is_in_line = edges > max(_EDGES_IN_A_LINE, edges.max() / 4)
    bands = np.flatnonzero(np.diff(is_in_line, prepend=False, append=False)).reshape(-1, 2)
    tops, bottoms = bands[bands[:, 1] - bands[:, 0] >= _LOWEST_LINE].T
    pitches = np.diff(tops + bottoms) / 2
    is_paragraph = (np.abs(np.diff(pitches)) < 0.2 * pitches[1:]) & (pitches[1:] < 5 * (bottoms - tops)[2:])
    if not is_paragraph.any() or np.mean(contrast < _PAPER) < 0.6:
        return None
    buffer = BytesIO()
    grey.save(buffer, "PNG", compress_level=1)
    return buffer.getvalue()


def text_in_package(data: bytes, names: list[str]) -> list[bytes]:
    """Those of the pictures in a DOCX, ODT or EPUB that show text. One that will not open shows nothing."""
    package, found = ZipFile(BytesIO(data)), []
    for name in names:
        with suppress(OSError, ValueError, Image.DecompressionBombError), package.open(name) as file:
            picture = Image.open(file)
            picture.thumbnail((_WIDEST, 2 * _WIDEST))
            found.append(png_if_text(_as_printed(picture)))
    return list(filter(None, found))


def _as_printed(picture: Image.Image) -> Image.Image:
    """Upright, on white, and large enough: Tesseract misreads letters at a screen's size."""
    inked = ImageOps.exif_transpose(picture).convert("RGBA")
    printed = Image.alpha_composite(Image.new("RGBA", inked.size, "white"), inked).convert("L")
    return ImageOps.scale(printed, min(max(_WIDTH_FOR_OCR / printed.width, 1), 3))
