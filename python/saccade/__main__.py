"""The `saccade` command, which is the program that lies in the package."""

import os
import signal
import sys


def main() -> None:
    for ignored_by_python in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(ignored_by_python, signal.SIG_DFL)
    program = os.path.join(os.path.dirname(__file__), "bin", "saccade")
    os.execv(program, [program, *sys.argv[1:]])


if __name__ == "__main__":
    main()
