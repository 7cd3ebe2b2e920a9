"""Clips of real footage in which a city is written or spoken, and some in which none is."""

import os
import random
import sys
import urllib.request
from dataclasses import dataclass
from pathlib import Path

from harness import FFMPEG, measure, peer_python

SECONDS = 8
CITIES = """Amsterdam, Ankara, Athens, Atlanta, Auckland, Baghdad, Baltimore, Bangkok, Barcelona, Beijing, Belfast,
Belgrade, Berlin, Boston, Bristol, Brussels, Bucharest, Budapest, Buenos Aires, Cairo, Calgary, Cape Town, Caracas,
Casablanca, Chicago, Copenhagen, Dallas, Damascus, Denver, Detroit, Dubai, Dublin, Edinburgh, Geneva, Glasgow, Hamburg,
Hanoi, Havana, Helsinki, Hong Kong, Honolulu, Houston, Istanbul, Jakarta, Jerusalem, Johannesburg, Karachi, Lagos,
Las Vegas, Lima, Lisbon, Liverpool, London, Los Angeles, Madrid, Manchester, Manila, Melbourne, Memphis, Miami, Milan,
Montreal, Moscow, Mumbai, Munich, Nairobi, Naples, Nashville, New Orleans, Osaka, Oslo, Ottawa, Paris, Philadelphia,
Pittsburgh, Prague, Rome, Rotterdam, San Diego, San Francisco, Santiago, Seattle, Seoul, Shanghai, Singapore, Stockholm,
Sydney, Taipei, Tehran, Tokyo, Toronto, Vancouver, Venice, Vienna, Warsaw, Wellington, Zurich"""
NOT_CITIES = ["the river", "the old market", "our studio", "the coast", "the motorway", "the north"]
CAPTIONS = ["{}", "Live from {}", "Welcome to {}", "Traffic in {} today", "{} at rush hour", "Our trip to {}"]
SENTENCES = [
    "We arrived in {} late on Tuesday evening.",
    "Heavy rain is expected in {} for the rest of the week.",
    "My sister has lived near {} for eleven years.",
    "The next flight to {} leaves at half past six.",
    "Police in {} have closed the bridge after an accident.",
]
FONTS = ["DejaVuSans", "Ubuntu-B", "Ubuntu-R", "Ubuntu-MI", "SourceCodePro-Semibold"]
STYLES = [
    "fontcolor=white:borderw=2",
    "fontcolor=yellow:shadowx=2:shadowy=2",
    "fontcolor=white:box=1:boxcolor=black@0.6:boxborderw=8",
    "fontcolor=black:box=1:boxcolor=white:boxborderw=8",
    "fontcolor=white:box=1:boxcolor=0xb01020:boxborderw=8",
]
VOICES = ["en/en_US/ljspeech/medium", "en/en_US/john/medium", "en/en_GB/cori/high"]


@dataclass
class Clip:
    path: Path
    city: str | None
    spoken: bool


def voice_file(voice: str, folder: Path) -> Path:
    """Piper's voices, from the hub."""
    name = "-".join(voice.split("/")[1:])
    hub = os.environ.get("HF_ENDPOINT", "https://huggingface.co")
    for file in (folder / f"{name}.onnx.json", folder / f"{name}.onnx"):
        if not file.exists():
            part, _ = urllib.request.urlretrieve(
                f"{hub}/rhasspy/piper-voices/resolve/main/{voice}/{file.name}", f"{file}.part"
            )
            Path(part).rename(file)
    return folder / f"{name}.onnx"


def make_clips(data: Path, folder: Path, count: int, seed: int) -> list[Clip]:
    """Half have a caption and half speech, and a sixth of each name no city. Those that exist are kept."""
    footage = [
        *sorted((data / "traffic").iterdir()),
        data / "people/pets09_s2l1.avi",
        data / "shots/big_buck_bunny_first_30s.webm",
    ]
    chance = random.Random(seed)
    cities = chance.sample([" ".join(city.split()) for city in CITIES.split(",")], count - count // 6)
    videos = folder / f"clips-{count}-{seed}"
    videos.mkdir(parents=True, exist_ok=True)
    python, clips = peer_python(), []
    for index in range(count):
        clip = Clip(videos / f"{index:03}.mp4", cities.pop() if index % 12 >= 2 else None, index % 2 == 1)
        clips.append(clip)
        words = chance.choice(SENTENCES if clip.spoken else CAPTIONS).format(clip.city or chance.choice(NOT_CITIES))
        start, voice = chance.uniform(0.5, 3), chance.choice(VOICES)
        inputs: list[object] = ["-ss", chance.randrange(4), "-i", chance.choice(footage)]
        caption = (
            f"setpts=PTS-STARTPTS,drawtext={sys.prefix}/fonts/{chance.choice(FONTS)}.ttf:{chance.choice(STYLES)}"
            f":text={words.upper() if chance.random() < 0.4 else words}:fontsize=h*{chance.uniform(0.04, 0.08):.3f}"
            f":x=(w-tw)*{chance.uniform(0.1, 0.9):.2f}:y=h*{chance.choice([0.08, 0.45, 0.75, 0.85])}"
            f":enable='between(t,{start:.2f},{start + 3:.2f})'"
        )
        if clip.path.exists():
            continue
        if clip.spoken:
            measure(python, "-m", "piper", "-m", voice_file(voice, folder), "-f", folder / "speech.wav", "--", words)
            noise = f"anoisesrc=c=pink:a=0.05:seed={index}"
            inputs += [
                "-i",
                folder / "speech.wav",
                "-filter_complex",
                f"{noise}[n];[1:a]adelay={start:.2f}s[s];[n][s]amix=normalize=0[a]",
            ]
            inputs += ["-map", "0:v:0", "-map", "[a]"]
        else:
            inputs += ["-vf", caption]
        measure(*FFMPEG, *inputs, "-t", SECONDS, "-c:v", "libopenh264", "-b:v", "1500k", folder / "part.mp4")
        (folder / "part.mp4").rename(clip.path)
    return clips
