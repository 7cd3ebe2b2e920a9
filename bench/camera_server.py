"""Plays H.264 files as live cameras over HTTP: python camera_server.py PORT NAME.ts..."""

import asyncio
import contextlib
import sys
import time
from pathlib import Path

PACKET = 188
PERIOD = 0.04  # between writes


def paced(stream: bytes) -> list[tuple[float, bytes]]:
    """Cuts an MPEG-TS at its clock references, and gives each piece with the seconds at which it is due."""
    marks: list[tuple[float, int]] = []
    for at in range(0, len(stream), PACKET):
        if stream[at + 3] & 0x20 and stream[at + 4] > 0 and stream[at + 5] & 0x10:
            seconds = (int.from_bytes(stream[at + 6 : at + 11]) >> 7) / 90_000
            if not marks or seconds - marks[-1][0] > 0.9 * PERIOD:
                marks.append((seconds, at if marks else 0))
    ends = [at for _, at in marks[1:]] + [len(stream)]
    return [(seconds - marks[0][0], stream[at:end]) for (seconds, at), end in zip(marks, ends, strict=True)]


async def serve(port: int, streams: dict[str, list[tuple[float, bytes]]]) -> None:
    async def play(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        with contextlib.suppress(ConnectionError, asyncio.IncompleteReadError), contextlib.closing(writer):
            name = (await reader.readuntil(b"\r\n\r\n")).split()[1].decode().lstrip("/")
            writer.write(b"HTTP/1.0 200 OK\r\nContent-Type: video/mp2t\r\n\r\n")
            start = time.monotonic()
            for due, piece in streams[name]:
                await asyncio.sleep(start + due - time.monotonic())
                writer.write(piece)
                await writer.drain()

    server = await asyncio.start_server(play, "0.0.0.0", port)  # in a network namespace of its own
    print("ready", flush=True)
    await server.serve_forever()


if __name__ == "__main__":
    asyncio.run(serve(int(sys.argv[1]), {Path(file).name: paced(Path(file).read_bytes()) for file in sys.argv[2:]}))
