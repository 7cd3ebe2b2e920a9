"""Copies into the package all that its module and program need: bundle.py PACKAGE LIBSACCADE BUILD_FOLDER.

Each library gets a name of its own, so that those of OpenCV or PyAV are never taken for it. auditwheel does the same,
but expects the system to have libstdc++, GLib and X11, which are too old there or missing.
"""

import re
import shutil
import sys
from pathlib import Path

import elf
from icu import blank_locale_data
from licences import write_licences

# The C library; and libgcc, since a process must have one unwinder.
OF_THE_SYSTEM = re.compile(r"(ld-linux.*|lib(c|m|dl|rt|util|pthread|resolv|gcc_s))\.so")
# conda-forge links this name to LLVM's OpenMP, which aborts if the process has another copy, as with MKL.
GNU_OPENMP = {"libgomp.so.1": "libgomp.so.1.0.0"}
# These are opened by their files' names, at run time.
OPENED = (
    "lib/libtesseract.so.5",
    "lib/libopenvino_ir_frontend.so.????",
    "lib/libopenvino_onnx_frontend.so.????",
    "lib/openvino-*/libopenvino_*_cpu_plugin.so",
)
# Each with its folder in the package. src/saccade/base/bundle.h finds those in share/saccade.
DATA = {
    "share/tessdata/eng.traineddata": "share/tessdata",
    "share/dcmtk-*/dicom.dic": "share/saccade",
    "fonts/DejaVuSans.ttf": "share/saccade",
    "share/fontconfig/conf.avail/90-synthetic.conf": "share/saccade",
}


def own_name(library: Path) -> str:
    return library.name.replace(".so", "-saccade.so", 1)


class Bundler:
    def __init__(self, package: Path, libsaccade: Path, prefixes: list[Path]) -> None:
        self.package, self.libsaccade, self.prefixes = package, libsaccade, prefixes
        self.copied: set[Path] = set()

    def find(self, pattern: str) -> Path:
        for prefix in self.prefixes:
            for file in prefix.glob(pattern):
                return file
        sys.exit(f"the wheel needs {pattern}, which is not in {self.prefixes[-1]}")

    def copy(self, source: Path, target: Path) -> Path:
        self.copied.add(source.resolve())
        target.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(source, target)
        return target

    def adopt(self, file: Path, name: str | None = None) -> None:
        """Makes a file in the package use the package's libraries, and copies those that are not there yet."""
        renamed = {old: self.library(old) for old in elf.needed(file) if not OF_THE_SYSTEM.match(old)}
        up = "/.." * (len(file.relative_to(self.package).parts) - 1)
        elf.relink(file, name, renamed, f"$ORIGIN{up}/lib")
        for prefix in self.prefixes:
            elf.forget_prefix(file, prefix)
        if file.name.startswith("libstdc++"):
            elf.unshare_symbols(file)
        if file.name.startswith("libicudata"):
            blank_locale_data(file)

    def library(self, name: str) -> str:
        ours = name.startswith("libsaccade.")
        source = (self.libsaccade if ours else self.find(f"lib/**/{GNU_OPENMP.get(name, name)}")).resolve()
        if source not in self.copied:
            self.adopt(self.copy(source, self.package / "lib" / own_name(source)), own_name(source))
        return own_name(source)

    def run(self) -> None:
        for file in (*self.package.glob("_native*.so"), self.package / "bin/saccade"):
            self.adopt(file)
        for source in map(self.find, OPENED):
            self.adopt(self.copy(source, self.package / source.relative_to(self.prefixes[-1])), own_name(source))
        for pattern, folder in DATA.items():
            source = self.find(pattern)
            self.copy(source, self.package / folder / source.name)
        write_licences(self.copied - {self.libsaccade}, self.prefixes, self.package / "licenses")


if __name__ == "__main__":
    package, libsaccade, build = (Path(argument).resolve() for argument in sys.argv[1:])
    Bundler(package, libsaccade, [(build / name).resolve() for name in ("wheel-libraries", "env")]).run()
