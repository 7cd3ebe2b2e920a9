"""TIFF files of every usual kind must show the picture that was saved."""

import struct
import subprocess

import numpy as np
import pytest
from viewing import shown

WIDTH, HEIGHT = 150, 100
PATCHES = np.array([[[255, 0, 0], [0, 200, 0], [0, 0, 255]], [[250, 250, 0], [20, 20, 20], [255, 255, 255]]], np.uint8)
RGB = PATCHES.repeat(50, axis=0).repeat(50, axis=1)
GREY = RGB[..., 1:2]
BLACK_OR_WHITE = np.where(GREY > 128, 255, 0).astype(np.uint8)
HALF = np.full_like(GREY, 128)
WHITE_IS_ZERO, BLACK_IS_ZERO, COLOUR, PALETTE, INKS, LAB = 0, 1, 2, 3, 5, 8
KIND, ORIENTATION, COLOUR_MAP, EXTRA_SAMPLES = 254, 274, 320, 338


def write_tiff(file, pixels, photometric, more=None):
    """In one strip. `more` gives further tags' values."""
    height, width, samples = pixels.shape
    data = pixels.tobytes()
    tags = {256: [width], 257: [height], 258: [8 * pixels.itemsize] * samples, 262: [photometric], 273: [8]}
    tags |= {277: [samples], 279: [len(data)], 339: ["uif".index(pixels.dtype.kind) + 1] * samples} | (more or {})
    entries = b""
    for tag, values in sorted(tags.items()):
        packed = struct.pack(f"<{len(values)}I", *values)
        entries += struct.pack("<HHI", tag, 4, len(values))
        entries += packed if len(values) == 1 else struct.pack("<I", 8 + len(data))
        data += packed if len(values) > 1 else b""
    file.write_bytes(
        b"II*\0" + struct.pack("<I", 8 + len(data)) + data + struct.pack("<H", len(tags)) + entries + bytes(4)
    )
    return file


def recode(file, options):
    subprocess.run(["tiffcp", *options.split(), file, file.with_name("recoded.tif")], check=True)
    return file.with_name("recoded.tif")


def assert_shows(saccade, file, expected):
    result = saccade.ask("probe", file)
    assert (result["height"], result["width"]) == expected.shape[:2]
    assert (result["frames"], result["codec"], result["warnings"]) == (1, "tiff", [])
    rows, columns = expected.shape[0] // 50, expected.shape[1] // 50
    assert np.abs(shown(saccade, file, columns, rows) - expected[25::50, 25::50]).max() <= 6


@pytest.mark.parametrize(
    "options",
    [
        *("-c none", "-c lzw:2 -r 7", "-c zip", "-c packbits", "-c zstd", "-B", "-8", "-8 -B -c lzw", "-p separate"),
        *("-c jpeg -r 16", "-c jpeg:r -r 16", "-c jpeg -t -w 32 -l 48", "-t -w 32 -l 48 -c lzw", "-t -p separate"),
    ],
)
def test_every_compression_and_layout(saccade, tmp_path, options):
    assert_shows(saccade, recode(write_tiff(tmp_path / "plain.tif", RGB, COLOUR), options), RGB)


CMYK = np.dstack([255 - RGB, np.full_like(GREY, 51)])
KINDS = {
    "grey as JPEG": (GREY, BLACK_IS_ZERO, {}, "-c jpeg -r 16", GREY),
    "negative": (255 - GREY, WHITE_IS_ZERO, {}, "", GREY),
    "16-bit grey": (GREY.astype(np.uint16) * 257, BLACK_IS_ZERO, {}, "-B -c lzw:2", GREY),
    "16-bit colour": (RGB.astype(np.uint16) * 257, COLOUR, {}, "-t -c zip", RGB),
    "signed": (GREY.astype(np.int16) * 4 - 500, BLACK_IS_ZERO, {}, "", GREY),
    "32 bits": (GREY.astype(np.uint32) * 1000, BLACK_IS_ZERO, {}, "", GREY),
    "floats": (RGB.astype(np.float32) / 510, COLOUR, {}, "-c zip:3", RGB // 2),
    "measurements": (GREY.astype(np.float32) * 9 + 100, BLACK_IS_ZERO, {}, "", GREY),
    "CMYK": (CMYK, INKS, {}, "-c lzw", RGB * 0.8),
    "CMYK as JPEG": (CMYK, INKS, {}, "-c jpeg -r 16", RGB * 0.8),
    "16-bit CMYK": (CMYK.astype(np.uint16) * 257, INKS, {}, "", RGB * 0.8),
    "alpha": (np.dstack([RGB, HALF]), COLOUR, {EXTRA_SAMPLES: [2]}, "", RGB / 2 + 127),
    "premultiplied": (np.dstack([RGB // 2, HALF]), COLOUR, {EXTRA_SAMPLES: [1]}, "", RGB / 2 + 127),
    "grey and alpha": (np.dstack([GREY, HALF]), BLACK_IS_ZERO, {EXTRA_SAMPLES: [2]}, "", GREY / 2 + 127),
    "infrared": (np.dstack([RGB, HALF]), COLOUR, {EXTRA_SAMPLES: [0]}, "", RGB),
    "palette": (GREY, PALETTE, {COLOUR_MAP: [*range(0, 65536, 257), *[0] * 512]}, "-c lzw", GREY * [1, 0, 0]),
    "Lab": (np.dstack([BLACK_OR_WHITE, 0 * GREY, 0 * GREY]), LAB, {}, "", BLACK_OR_WHITE),
}


@pytest.mark.parametrize("kind", KINDS)
def test_every_kind_of_sample(saccade, tmp_path, kind):
    pixels, photometric, more, options, expected = KINDS[kind]
    assert_shows(saccade, recode(write_tiff(tmp_path / "plain.tif", pixels, photometric, more), options), expected)


@pytest.mark.parametrize("options", ["-c g3", "-c g3:2d -f lsb2msb", "-c g4", "-c g4 -t -w 64 -l 64"])
def test_fax(saccade, tmp_path, options):
    bits = np.packbits(BLACK_OR_WHITE == 0, axis=1)
    page = write_tiff(tmp_path / "plain.tif", bits, WHITE_IS_ZERO, {256: [WIDTH], 258: [1]})
    assert_shows(saccade, recode(page, options), BLACK_OR_WHITE)


def test_every_orientation(saccade, tmp_path):
    turned = RGB.transpose(1, 0, 2)
    upright = [
        picture[::down, ::across] for picture in (RGB, turned) for across, down in ((1, 1), (-1, 1), (-1, -1), (1, -1))
    ]
    for orientation, expected in enumerate(upright, 1):
        assert_shows(saccade, write_tiff(tmp_path / "plain.tif", RGB, COLOUR, {ORIENTATION: [orientation]}), expected)


def test_a_url_is_read_as_a_file_is(saccade, tmp_path, server):
    recode(write_tiff(tmp_path / "plain.tif", RGB, COLOUR), "-c jpeg -r 16")
    assert_shows(saccade, f"{server.url}/recoded.tif", RGB)


def test_what_cannot_be_shown_rightly_is_said(saccade, tmp_path):
    file = tmp_path / "odd.tif"
    assert "only a preview" in saccade.run("probe", write_tiff(file, RGB, COLOUR, {KIND: [1]}), status=1)
    assert "photometric 32803" in saccade.run("probe", write_tiff(file, GREY, 32803), status=1)
    assert "compression, number 34712" in saccade.run("probe", write_tiff(file, RGB, COLOUR, {259: [34712]}), status=1)
    huge = write_tiff(file, RGB, COLOUR, {256: [20000], 257: [20000]})
    assert "150 megapixels" in saccade.run("probe", huge, status=1)
    whole = recode(write_tiff(file, RGB, COLOUR), "-c zip -r 10").read_bytes()
    file.write_bytes(whole[:100] + bytes(60) + whole[160:])
    assert "damaged" in saccade.ask("probe", file)["warnings"][0]
    file.write_bytes(whole[:200])
    assert "damaged" in saccade.run("probe", file, status=1)
