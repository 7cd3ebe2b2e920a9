"""Runs long work so that Ctrl-C, a stop signal and progress all reach it."""

from __future__ import annotations

import os
import threading
from collections.abc import Callable, Iterable
from typing import NamedTuple, TypeAlias, TypeVar

from saccade import _arguments, _native

Result = TypeVar("Result")
POLL_SECONDS = 0.1  # often enough for a progress bar, and for a stop to feel immediate


class Progress(NamedTuple):
    """How far the work has come."""

    stage: str
    share: float | None  # of this stage, from 0 to 1, where its end is known
    detail: str


OnProgress: TypeAlias = Callable[[Progress], object]


def run(
    work: Callable[[_native.Job], Result],
    inputs: Iterable[bytes] = (),
    threads: int | None = None,
    progress: OnProgress | None = None,
    stop: threading.Event | None = None,
) -> Result:
    """The work has a thread of its own, since Python handles signals only while the main thread runs Python."""
    if progress is not None and not callable(progress):
        raise TypeError("progress must be a function, which is given a saccade.Progress")
    job = _native.Job(0 if threads is None else _arguments.whole(threads, "threads"))
    results: list[Result] = []
    failures: list[BaseException] = []
    done = threading.Event()

    def attempt() -> None:
        try:
            results.append(work(job))
        except BaseException as failure:
            failures.append(failure)
        done.set()

    def watch() -> None:
        if stop is not None and stop.is_set():
            job.cancel()
        if progress is not None and (latest := job.take_progress()):
            progress(Progress(*latest))

    watch()
    worker = threading.Thread(target=attempt, name="saccade")
    try:
        worker.start()
        while not done.wait(POLL_SECONDS):
            watch()
    finally:
        job.cancel()
        if worker.is_alive():
            worker.join()  # so that its files are whole, or gone
    watch()
    if not failures:
        return results[0]
    if type(failures[0]) is _native.Error:
        _blame_unreadable(inputs)
    raise failures.pop()


def _blame_unreadable(inputs: Iterable[bytes]) -> None:
    """Raises FileNotFoundError or PermissionError where `open` would."""
    for name in inputs:
        if b"://" not in name:
            os.close(os.open(os.fsdecode(name), os.O_RDONLY | os.O_NONBLOCK))
