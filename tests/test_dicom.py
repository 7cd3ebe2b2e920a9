"""DICOM as a video, for the commands other than `enhance`."""

import re
import subprocess
from pathlib import Path

import numpy as np
import pydicom
import pytest
from pydicom.encaps import encapsulate
from viewing import shown
from xray import dicom

# Frame n is as bright as 100 n on the left, and 1000 on the right.
RAMP = np.array([[[100 * n, 1000]] for n in range(10)], np.uint16).repeat(64, axis=1).repeat(32, axis=2)
COLOURS = np.array([[[[200, 30 * n, 0], [0, 60, 220]]] for n in range(4)], np.uint8).repeat(64, 1).repeat(32, 2)
WINDOW = {"WindowCenter": 500.5, "WindowWidth": 1001}


def saved(saccade, image, tool=None):
    file = saccade.folder / "run.dcm"
    image.save_as(file, enforce_file_format=True)
    if tool:
        subprocess.run([*tool.split(), file, file], check=True)
    return file


def assert_shows(saccade, file, time, expected):
    assert np.abs(shown(saccade, file, 2, 1, "--at", time)[0] - np.reshape(expected, (2, -1))).max() <= 5


def test_the_angiogram_has_its_own_frames_and_rate_in_every_command(saccade, data):
    file = data / "xray/coronary_angiogram_96_frames.dcm"
    result = saccade.ask("probe", file)
    assert (result["frames"], result["fps"], result["codec"], result["warnings"]) == (96, 30.303, "dicom", [])
    assert saccade.ask("shots", file)["shots"][-1]["end"] == pytest.approx(96 * 0.033, abs=0.001)
    assert saccade.ask("count", file, "--annotate", "seen.mp4", "--model", "yolox-nano")["warnings"] == []
    assert saccade.ask("probe", "seen.mp4")["frames"] == 96
    assert saccade.ask("add", "library", file)["added"] == 1
    assert saccade.ask("search", "library", "seen.mp4")["matches"][0]["path"] == str(file)


@pytest.mark.parametrize("tool", [None, "dcmcjpeg", "dcmcjpeg +fs 1 -ot", "dcmcjpls", "dcmcrle", "dcmconv +ti"])
def test_every_coding_gives_the_same_frames(saccade, tool):
    file = saved(saccade, dicom(RAMP, FrameTime=500, **WINDOW), tool)
    result = saccade.ask("probe", file)
    assert (result["frames"], result["duration"], result["warnings"]) == (10, 5, [])
    assert_shows(saccade, file, 2, [102, 255])


def test_grey_is_shown_as_the_file_asks(saccade):
    assert_shows(saccade, saved(saccade, dicom(RAMP, photometric="MONOCHROME1", **WINDOW)), 0.08, [153, 0])
    rescaled = dicom(RAMP.astype(np.int16) // 2 - 300, RescaleSlope=2, RescaleIntercept=600, **WINDOW)
    assert_shows(saccade, saved(saccade, rescaled), 0.08, [102, 255])
    assert_shows(saccade, saved(saccade, dicom(RAMP, bits=16)), 0.08, [102, 255])


@pytest.mark.parametrize("tool", [None, "dcmcjpeg +eb", "dcmcjpeg +eb +fs 1 -ot", "dcmcjpls", "dcmcrle"])
def test_colour(saccade, tool):
    file = saved(saccade, dicom(COLOURS, bits=8, photometric="RGB"), tool)
    assert saccade.ask("probe", file)["frames"] == 4
    assert_shows(saccade, file, 0.04, COLOURS[2, 0, ::32])


def test_a_palette(saccade):
    image = dicom((RAMP // 100).astype(np.uint8), bits=8, photometric="PALETTE COLOR")
    for colour, step in (("Red", 20), ("Green", 0), ("Blue", 10)):
        image.add_new(f"{colour}PaletteColorLookupTableDescriptor", "US", [11, 0, 16])
        image.add_new(f"{colour}PaletteColorLookupTableData", "OW", (np.arange(11, dtype="<u2") * step * 257).tobytes())
    assert_shows(saccade, saved(saccade, image), 0.08, [80, 0, 40, 200, 0, 100])


@pytest.mark.parametrize(
    ("image", "raw", "expected"),
    [
        (lambda: dicom(RAMP, **WINDOW), "gray12le", [51, 255]),
        (lambda: dicom(COLOURS, bits=8, photometric="RGB"), "rgb24", COLOURS[2, 0, ::32]),
    ],
)
def test_jpeg_2000(saccade, ffmpeg, tmp_path, image, raw, expected):
    image = image()
    (tmp_path / "frames").write_bytes(image.PixelData)
    source = ("-f", "rawvideo", "-pix_fmt", raw, "-s", "64x64", "-i", "frames")
    ffmpeg(*source, "-c:v", "jpeg2000", "-format", "j2k", "-pred", "dwt53", "%02d.j2k")
    image.PixelData = encapsulate([part.read_bytes() for part in sorted(tmp_path.glob("*.j2k"))])
    image.file_meta.TransferSyntaxUID = pydicom.uid.JPEG2000Lossless
    assert_shows(saccade, saved(saccade, image), 0.04, expected)


def test_frames_are_timed_one_by_one_or_by_the_given_rate(saccade):
    uneven = saved(saccade, dicom(RAMP, FrameTime=None, FrameTimeVector=[0] + [100] * 4 + [1000] * 5, **WINDOW))
    assert saccade.ask("preview", uneven, "--at", 1.4)["time"] == 1.4
    assert_shows(saccade, uneven, 1.4, [128, 255])
    untimed = saved(saccade, dicom(RAMP, FrameTime=None))
    assert "states no frame rate, so 15 was assumed" in saccade.ask("probe", untimed)["warnings"][0]
    assert saccade.ask("probe", untimed, "--fps", 5)["duration"] == 2


def test_a_cut_file_gives_its_whole_frames_and_a_warning(saccade):
    file = saved(saccade, dicom(RAMP))
    file.write_bytes(file.read_bytes()[:-10000])
    result = saccade.ask("probe", file)
    assert result["frames"] == 8 and "damaged" in result["warnings"][0]
    assert "damaged" in saccade.ask("shots", file)["warnings"][0]


def test_a_url_is_read_as_a_file_is(saccade, server):
    saved(saccade, dicom(np.tile(COLOURS, (10, 1, 1, 1)), bits=8, photometric="RGB"), "dcmcjpeg +eb")
    result = saccade.ask("probe", f"{server.url}/run.dcm")
    assert (result["frames"], result["fps"]) == (40, 50)


def test_a_missing_dictionary_is_named(saccade):
    file = saved(saccade, dicom(RAMP), "dcmconv +ti")
    saccade.env["DCMDICTPATH"] = "absent.dic"
    assert "DCMTK's dictionary" in saccade.run("probe", file, status=1)


def test_the_image_has_the_dictionary(saccade):
    root = Path(__file__).parent.parent
    recipe = (root / "Containerfile").read_text()
    folder, name = re.search(r"DCMDICTPATH=(\S+/)(\S+)", recipe).groups()
    [source] = root.glob(re.search(rf"COPY --from=build /opt/saccade/(\S+/{name}) {folder}\n", recipe)[1])
    file = saved(saccade, dicom(RAMP), "dcmconv +ti")
    saccade.env["DCMDICTPATH"] = str(source)
    assert saccade.ask("probe", file)["fps"] == 50


def test_uncompressed_colour_at_half_width(saccade):
    image = dicom(COLOURS, bits=8, photometric="RGB")
    image.PhotometricInterpretation = "YBR_FULL_422"
    red, blue = [76, 76, 85, 255], [29, 29, 255, 107]  # two lumas, then the chromas that they share
    image.PixelData = bytes(red * 16 + blue * 16) * 64 * 4
    assert_shows(saccade, saved(saccade, image), 0.04, [255, 0, 0, 0, 0, 255])
