"""Assembles a Containerfile's file system with no container engine, and runs programs in it with bubblewrap."""

import json
import shlex
import subprocess
from pathlib import Path

ROOT = Path(__file__).parent.parent.resolve()
CHECKOUT = "/opt/saccade"  # in the Containerfile


def copy(sources, target):
    subprocess.run(["cp", "--archive", "--reflink=auto", *sources, target], check=True)


def base_system(name):
    """What debian:SUITE-slim is made from. It is kept between runs."""
    suite = name.removeprefix("debian:").removesuffix("-slim")
    folder = ROOT / "build/container" / suite
    if not folder.exists():
        part = folder.with_suffix(".part")
        subprocess.run(["rm", "-rf", part], check=True)
        part.mkdir(parents=True)
        subprocess.run(["mmdebstrap", "--quiet", "--variant=minbase", suite, part], check=True)
        part.rename(folder)
    return folder


class Stage:
    def __init__(self, base, folder):
        self.root, self.workdir, self.user, self.entrypoint = folder, "/", "0:0", []
        self.env = {"PATH": "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin"}
        copy([base_system(base)], folder)

    def path(self, inside):
        return self.root / str(Path(self.workdir, inside)).lstrip("/")

    def launcher(self, *mounts, env=None, workdir=None, writable=False):
        """The words to put before a command. It is process 1, and has the host's network."""
        user, group = self.user.split(":")
        variables = self.env | {"HOME": "/root" if user == "0" else "/"} | (env or {})
        return [
            *("bwrap", "--bind" if writable else "--ro-bind", self.root, "/", "--proc", "/proc", "--dev", "/dev"),
            *("--ro-bind", "/sys", "/sys", "--chmod", "1777", "/dev/shm"),
            *("--unshare-pid", "--as-pid-1", "--clearenv", *mounts, "--chdir", workdir or self.workdir),
            *(word for pair in variables.items() for word in ("--setenv", *pair)),
            *("setpriv", f"--reuid={user}", f"--regid={group}", "--clear-groups", "--pdeathsig=KILL"),
        ]

    def run(self, script):
        names = [word for file in ("/etc/resolv.conf", "/etc/hosts") for word in ("--ro-bind", file, file)]
        subprocess.run([*self.launcher(*names, writable=True), "sh", "-c", script], check=True)

    def take(self, stage, patterns, target):
        for pattern in patterns:
            sources = list(stage.root.glob(pattern.lstrip("/")))
            assert sources, f"there is no {pattern}"
            for source in sources:
                folder = self.path(target) if source.is_dir() or target.endswith("/") else self.path(target).parent
                folder.mkdir(parents=True, exist_ok=True)
                copy([f"{source}/." if source.is_dir() else source], self.path(target))

    def take_finished_build(self, target):
        """In the place of the sources, so that nothing is compiled again."""
        programs = self.path(target) / "build/release/bin"
        programs.mkdir(parents=True)
        copy([ROOT / "build/release/bin/saccade"], programs)
        copy([f"{ROOT}/build/env/."], self.path(target) / "build/env")
        (self.path(target) / "dev").symlink_to("/bin/true")


def assemble(folder):
    """The last stage. A build has its own path in it, so this checkout's path stands in for the recipe's."""
    text = (ROOT / "Containerfile").read_text().replace("\\\n", " ").replace(CHECKOUT, str(ROOT))
    stages = {}
    for line in text.splitlines():
        verb, _, rest = line.partition(" ")
        match verb, [] if verb == "#" else shlex.split(rest):
            case (("" | "#"), _):
                pass
            case "FROM", [base, *naming]:
                name = naming[-1] if naming else "last"
                stage = stages[name] = Stage(base, folder / name)
            case "RUN", _:
                stage.run(rest)
            case "WORKDIR", [path]:
                stage.workdir = path
                stage.path(".").mkdir(parents=True, exist_ok=True)
            case "COPY", [".", target]:
                stage.take_finished_build(target)
            case "COPY", [origin, *patterns, target]:
                stage.take(stages[origin.removeprefix("--from=")], patterns, target)
            case "USER", [user]:
                stage.user = user
            case "ENV", pairs:
                stage.env |= dict(pair.split("=", 1) for pair in pairs)
            case "ENTRYPOINT", _:
                stage.entrypoint = json.loads(rest)
            case _:
                raise NotImplementedError(line)
    return stage
