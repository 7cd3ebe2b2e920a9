import json
import random
import re
import struct
import subprocess

import numpy as np
import pydicom
import pytest
from pydicom.encaps import encapsulate
from xray import absorption, dicom, markers_at, sequence

PIXELS = sequence()


@pytest.fixture
def save(tmp_path):
    def write(image, name="run.dcm"):
        image.save_as(tmp_path / name, enforce_file_format=True)
        return tmp_path / name

    return write


def worst_error(result):
    side = result["width"]
    found = [(seen["frame"], sorted([seen["first"], seen["second"]])) for seen in result["markers"]]
    return max(np.abs(np.array(pair) * side - 0.5 - markers_at(frame, side)).max() for frame, pair in found)


def samples(ffmpeg, name):
    return np.fromfile(ffmpeg("-i", name, "-f", "rawvideo", "-pix_fmt", "gray16le", "raw"), np.uint16).astype(int)


def test_writes_one_picture_in_every_format(saccade, save, ffmpeg, tmp_path):
    source = dicom(PIXELS)
    outputs = [word for name in ("s.png", "s.dcm", "s.mkv", "s.mp4") for word in ("-o", name)]
    result = saccade.ask("enhance", save(source), *outputs, "--marker-distance", "14mm", "--report", "r.html")
    assert (result["frames"], result["marker_frames"], result["pixel_mm"], result["warnings"]) == (16, 16, 0.2, [])
    assert worst_error(result) < 0.5
    assert "not a medical device" in result["notice"]

    derived = pydicom.dcmread(tmp_path / "s.dcm")
    picture = derived.pixel_array.ravel()
    assert len(np.unique(picture)) > 20000
    assert (samples(ffmpeg, "s.png") == picture).all()
    assert (samples(ffmpeg, "s.mkv")[-picture.size :] == picture).all()
    assert np.abs(samples(ffmpeg, "s.mp4")[-picture.size :] - picture).mean() < 2500
    assert derived.ImageType[0] == "DERIVED"
    assert (derived.PatientName, derived.StudyInstanceUID) == (source.PatientName, source.StudyInstanceUID)
    assert derived.SeriesInstanceUID != source.SeriesInstanceUID
    assert derived.SourceImageSequence[0].ReferencedSOPInstanceUID == source.SOPInstanceUID
    page = (tmp_path / "r.html").read_text()
    assert "forecast before the frame" in page and "not a medical device" in page


def test_every_way_of_storing_a_sequence_gives_the_same_picture(saccade, save, ffmpeg, tmp_path):
    plain = save(dicom(PIXELS))
    files = [
        save(dicom(4095 - PIXELS, photometric="MONOCHROME1"), "inverse.dcm"),
        save(dicom(4095 - PIXELS), "mislabelled.dcm"),
        save(dicom(PIXELS.astype(np.int16) - 2048), "signed.dcm"),
        save(dicom(PIXELS * 16, bits=16), "no ending"),
    ]
    overlaid = dicom(PIXELS)
    overlaid.PixelData = (PIXELS | 0x8000).tobytes()
    files.append(save(overlaid, "overlay.dcm"))
    for tool in (
        "dcmcjpeg",
        "dcmcjpeg +fs 8 -ot",
        "dcmcjpls",
        "dcmcrle",
        "dcmconv +ti",
        "dcmconv +tb",
        "dcmconv +td",
        "dcmconv -F",
    ):
        files.append(tmp_path / f"{tool}.dcm")
        subprocess.run([*tool.split(), plain, files[-1]], check=True)
    (PIXELS * 16).tofile(tmp_path / "frames")
    raw = ("-f", "rawvideo", "-pix_fmt", "gray16le", "-s", "256x256", "-r", 50, "-i", "frames")
    files.append(ffmpeg(*raw, "-c:v", "ffv1", "run.mkv"))
    ffmpeg(*raw, "-c:v", "jpeg2000", "-format", "j2k", "-pred", "dwt53", "%02d.j2k")
    wavelets = dicom(PIXELS * 16, bits=16)
    wavelets.PixelData = encapsulate([part.read_bytes() for part in sorted(tmp_path.glob("*.j2k"))], 2, has_bot=False)
    wavelets.file_meta.TransferSyntaxUID = pydicom.uid.JPEG2000Lossless
    files.append(save(wavelets, "wavelets.dcm"))

    def enhanced(file):
        assert saccade.ask("enhance", file, "--pixel-size", 0.2)["warnings"] == [], file
        return samples(ffmpeg, "enhanced.png")

    expected = enhanced(plain)
    for file in files:
        assert np.abs(enhanced(file) - expected).max() < 64, file


def test_reads_lossy_and_shallow_sequences(saccade, save, ffmpeg, tmp_path):
    shallow = sequence(white=230).astype(np.uint8)
    subprocess.run(["dcmcjpeg", "+eb", save(dicom(shallow, bits=8)), tmp_path / "8.dcm"], check=True)
    subprocess.run(["dcmcjpeg", "+ee", save(dicom(PIXELS)), tmp_path / "12.dcm"], check=True)
    shallow.tofile(tmp_path / "frames")
    ffmpeg("-f", "rawvideo", "-pix_fmt", "gray", "-s", "256x256", "-i", "frames", "-q:v", 3, "run.avi")
    for name in ("8.dcm", "12.dcm", "run.avi"):
        result = saccade.ask("enhance", name, "--marker-distance", "70px")
        assert result["marker_frames"] == 16 and worst_error(result) < 1, name


def test_says_when_there_are_no_markers_and_writes_nothing(saccade, save, tmp_path):
    saccade.run("enhance", save(dicom(PIXELS)))
    earlier = (tmp_path / "enhanced.png").read_bytes()
    assert "no balloon markers" in saccade.run("enhance", save(dicom(sequence(markers=False))), "-o", "s.mp4", status=1)
    assert "--marker-distance" in saccade.run("enhance", save(dicom(PIXELS)), "--marker-distance", "40mm", status=1)
    assert "--no-checks" in saccade.run("enhance", save(dicom(sequence(wire=False))), status=1)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["enhanced.png", "run.dcm"]
    assert (tmp_path / "enhanced.png").read_bytes() == earlier
    result = saccade.ask("enhance", "run.dcm", "--no-checks")
    assert worst_error(result) < 0.5 and "may not be markers" in result["warnings"][0]


def test_finds_the_markers_in_a_crowd_of_dots_and_in_repeated_frames(saccade, save):
    dots = [(x, y) for x in range(30, 240, 24) for y in (25, 50, 230)]
    result = saccade.ask("enhance", save(dicom(sequence(dots=dots))))
    assert result["marker_frames"] == 16 and worst_error(result) < 0.5
    assert saccade.ask("enhance", save(dicom(PIXELS.repeat(2, axis=0))))["marker_frames"] == 32


def test_warns_when_two_couples_would_do(saccade, save):
    assert "--marker-distance" in saccade.ask("enhance", save(dicom(sequence(third=True))))["warnings"][0]
    result = saccade.ask("enhance", "run.dcm", "--marker-distance", "70px")
    assert worst_error(result) < 0.5 and result["warnings"] == []


def test_real_images_have_no_markers_until_some_are_laid_over_them(saccade, data, save, tmp_path):
    angiogram = data / "xray/coronary_angiogram_96_frames.dcm"
    assert "no balloon markers" in saccade.run("enhance", angiogram, status=1)
    assert "at least 4 frames" in saccade.run("enhance", data / "xray/fluoroscopy_single_frame.dcm", status=1)
    subprocess.run(["dcmdjpeg", angiogram, tmp_path / "plain.dcm"], check=True)
    real = pydicom.dcmread(tmp_path / "plain.dcm").pixel_array
    laid = np.stack([16.0 * frame * np.exp(-absorption(index, 512)) for index, frame in enumerate(real)])
    result = saccade.ask("enhance", save(dicom(laid.astype(np.uint16), ImagerPixelSpacing=None)))
    assert result["marker_frames"] >= 90 and worst_error(result) < 2


@pytest.mark.parametrize("tool", ["dcmconv", "dcmcjpeg"])
def test_a_cut_file_gives_its_whole_frames_and_a_warning(saccade, save, tmp_path, tool):
    file = tmp_path / "cut.dcm"
    subprocess.run([tool, save(dicom(PIXELS)), file], check=True)
    file.write_bytes(file.read_bytes()[: int(file.stat().st_size * 0.9)])
    result = saccade.ask("enhance", file)
    assert result["frames"] == 14 and worst_error(result) < 0.5
    assert "2 of its 16 frames" in result["warnings"][0]


def test_refuses_what_it_cannot_read(saccade, save, tmp_path):
    def error(data):
        (tmp_path / "bad.dcm").write_bytes(data)
        return saccade.run("enhance", "bad.dcm", status=1)

    whole = save(dicom(PIXELS[:2])).read_bytes()
    header = whole[: whole.index(b"\x08\x00\x05\x00")]
    opening = b"\x08\x00\x12\x21SQ\0\0" + struct.pack("<iHHi", -1, 0xFFFE, 0xE000, -1)
    assert "nested too deeply" in error(header + opening * 200_000)
    assert "bad.dcm" in error(b"") and "bad.dcm" in error(b"just text")
    assert "none of its frames" in error(whole[:5000])
    assert "from 1 to 8192" in error(save(dicom(PIXELS[:1], Rows=60000)).read_bytes())
    assert "8 to 16" in error(save(dicom(PIXELS[:1], BitsAllocated=32)).read_bytes())
    assert "must end in" in saccade.run("enhance", "run.dcm", "-o", "s.gif", status=2)
    assert "is an input" in saccade.run("enhance", "run.dcm", "-o", "run.dcm", status=2)
    assert "18mm or 100px" in saccade.run("enhance", "run.dcm", "--marker-distance", "far", status=2)


def test_survives_damage_to_the_header(saccade, save, tmp_path):
    whole = save(dicom(PIXELS[:2, :64, :64])).read_bytes()
    chance = random.Random(1)
    for _ in range(20):
        damaged = bytearray(whole)
        for _ in range(3):
            damaged[chance.randrange(132, len(whole) - 2 * 64 * 64 * 2)] = chance.randrange(256)
        (tmp_path / "bad.dcm").write_bytes(damaged)
        assert "saccade: bad.dcm: " in saccade.run("enhance", "bad.dcm", status=1)


def test_live_frames_leave_no_sooner_than_the_budget(saccade, save):
    result = saccade.ask("enhance", save(dicom(PIXELS)), "--budget", "12ms", "--start", 0.1, "--threads", 2)
    assert (result["frames"], result["markers"][0]["frame"], result["budget_ms"]) == (11, 5, 12)
    assert result["output_latency_ms"]["mean"] >= 12


def test_forecasts_are_saved_and_used_again(saccade, save, tmp_path):
    saccade.run("enhance", save(dicom(PIXELS)), "--save-forecast", "f.json")
    saccade.run("enhance", "run.dcm", "--forecast", "f.json", "--save-forecast", "f.json")
    saved = json.loads((tmp_path / "f.json").read_text())
    assert saved["version"] == 1 and saved["steps"]["zoom"]["seconds"] > 0
    (tmp_path / "f.json").write_text(json.dumps(saved | {"version": 9}))
    assert "f.json: it is of version" in saccade.run("enhance", "run.dcm", "--forecast", "f.json", status=1)


def test_a_folder_of_frames_is_one_run(saccade, save, ffmpeg, tmp_path):
    (tmp_path / "run").mkdir()
    for number, pixels in enumerate(PIXELS):
        image = dicom(
            pixels, SeriesInstanceUID="1.2.3", InstanceNumber=number + 1, ContentTime=f"120000.{20 * number:03}"
        )
        del image.FrameTime
        save(image, f"run/IM{number * 7 % 16}")
    (tmp_path / "run/notes.txt").write_text("no image")
    saccade.ask("enhance", save(dicom(PIXELS)), "-o", "whole.png")
    for _ in range(2):  # the second time, its own result lies among the frames
        result = saccade.ask("enhance", "run", "-o", "parts.png", "-o", "run/stent.dcm")
        assert (result["frames"], result["markers"][-1]["time"], result["warnings"]) == (16, pytest.approx(0.3), [])
    assert (samples(ffmpeg, "parts.png") == samples(ffmpeg, "whole.png")).all()
    save(dicom(PIXELS[0]), "run/other")
    assert "holds 2 series" in saccade.run("enhance", "run", status=1)


def test_reads_a_palette(saccade, save):
    image = dicom(255 - sequence(white=230).astype(np.uint8), bits=8, photometric="PALETTE COLOR")
    for colour in ("Red", "Green", "Blue"):
        image.add_new(f"{colour}PaletteColorLookupTableDescriptor", "US", [256, 0, 16])
        image.add_new(
            f"{colour}PaletteColorLookupTableData", "OW", (257 * np.arange(255, -1, -1)).astype("<u2").tobytes()
        )
    result = saccade.ask("enhance", save(image))
    assert (result["polarity"], result["marker_frames"]) == ("dark", 16)


@pytest.mark.parametrize(
    ("name", "coding", "syntax"),
    [("a.m2v", ["mpeg2video", "-q:v", 2], "MPEG2MPML"), ("a.mp4", ["libopenh264", "-b:v", "8M"], "MPEG4HP41")],
)
def test_reads_video_inside_dicom(saccade, save, ffmpeg, tmp_path, name, coding, syntax):
    shallow = sequence(white=230).astype(np.uint8)
    shallow.tofile(tmp_path / "frames")
    video = ffmpeg("-f", "rawvideo", "-pix_fmt", "gray", "-s", "256x256", "-i", "frames", "-c:v", *coding, name)
    image = dicom(
        shallow, bits=8, SamplesPerPixel=3, PhotometricInterpretation="YBR_PARTIAL_420", PlanarConfiguration=0
    )
    image.PixelData = encapsulate([video.read_bytes()], 3, has_bot=False)
    image.file_meta.TransferSyntaxUID = getattr(pydicom.uid, syntax)
    result = saccade.ask("enhance", save(image))
    assert (result["marker_frames"], result["warnings"], saccade.ask("probe", "run.dcm")["frames"]) == (16, [], 16)
    assert worst_error(result) < 1


def test_rejected_spots_are_shown_and_can_be_named(saccade, save, tmp_path):
    save(dicom(sequence(wire=False, dots=[(40, 40), (101, 74)])))
    saccade.run("enhance", "run.dcm", "--report", "r.html", status=1)
    page = (tmp_path / "r.html").read_text()
    start = re.search(r"--start (\S+)", page)[1]
    places = [np.array(place, float) for place in re.findall(r"(0\.\d{3}),(0\.\d{3})", page[page.index("Why it") :])]
    chosen = [min(places, key=lambda place: np.linalg.norm(256 * place - marker)) for marker in markers_at(2, 256)]
    result = saccade.ask("enhance", "run.dcm", "--start", start, "--markers", ",".join(map(str, np.ravel(chosen))))
    assert (result["marker_frames"], result["warnings"]) == (14, [])
    assert worst_error(result) < 0.5
