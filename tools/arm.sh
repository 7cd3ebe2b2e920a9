# shellcheck shell=bash disable=SC2154
# The cross-build for 64-bit Arm. Sourced by ./dev.

arm_dir=$root/build/arm
sysroot=$root/build/arm-sysroot

# Unpacks Debian's arm64 packages, and all that they depend on. Nothing is installed, and no script of theirs is run.
make_sysroot() {
  local list=$root/deploy/arm/packages.txt scratch=$root/build/arm-apt mirror packages file
  local keyring=/usr/share/keyrings/debian-archive-keyring.gpg
  cmp -s "$list" "$sysroot/packages.txt" && return
  [[ -f $keyring ]] || die "the build for Arm needs apt-get and the package debian-archive-keyring"
  # shellcheck disable=SC2016 # it is apt's variable
  mirror=${SACCADE_DEBIAN_MIRROR:-$(apt-get indextargets --format '$(REPO_URI)' 'Origin: Debian' 'Label: Debian' | sed -n 1p)}
  [[ -n $mirror ]] || die "apt knows no mirror of Debian: run 'apt-get update', or set SACCADE_DEBIAN_MIRROR to one's URL"
  say "Unpacking Debian's libraries for Arm in build/arm-sysroot (once; about 1 GB)"
  rm -rf "$scratch" "$sysroot" "$arm_dir"
  mkdir -p "$scratch"/{lists,archives}/partial "$sysroot"
  # The first suite with FFmpeg 8 or later.
  echo "deb [signed-by=$keyring] $mirror forky main" >"$scratch/sources.list"
  local apt=(apt-get -qq -o "Dir::Etc::SourceList=$scratch/sources.list" -o Dir::Etc::SourceParts=-
    -o "Dir::State=$scratch" -o Dir::State::status=/dev/null -o "Dir::Cache=$scratch" -o Debug::NoLocking=1
    -o APT::Architecture=arm64 -o APT::Architectures=arm64 -o Acquire::Languages=none -o Acquire::Retries=2
    -o "APT::Sandbox::User=$(id -un)")
  mapfile -t packages < <(grep -v '^#' "$list")
  "${apt[@]}" update --error-on=any >&2
  "${apt[@]}" install --download-only --no-install-recommends "${packages[@]}" >&2
  for file in "$scratch"/archives/*.deb; do dpkg-deb --extract "$file" "$sysroot"; done
  # The links that those scripts would have made, and those to what would be found by its RUNPATH.
  ln -s usr/lib "$sysroot/lib"
  (cd "$sysroot/usr/lib/aarch64-linux-gnu" && ln -s openblas-openmp/lib{openblas,blas,lapack}.so* pulseaudio/*.so .)
  (cd "$sysroot/usr/lib/aarch64-linux-gnu" && ln -sf libpicohttpparser.so.1.* libpicohttpparser.so.1) # by ldconfig
  # Faiss uses GCC's OpenMP, which Clang does not look for.
  ln -sr "$sysroot"/usr/lib/gcc/aarch64-linux-gnu/*/include/omp.h "$sysroot/usr/include"
  ln -s libgomp.so.1 "$sysroot/usr/lib/aarch64-linux-gnu/libgomp.so"
  # shellcheck disable=SC2016 # it is CMake's variable
  sed -i '/INTERFACE_/s#\([";]\)/usr/#\1${CMAKE_SYSROOT}/usr/#g' "$sysroot"/usr/lib/*/cmake/dcmtk/DCMTKTargets.cmake
  rm -rf "$scratch"
  cp "$list" "$sysroot/packages.txt"
}

enter_arm_environment() {
  use_environment "$root/build/arm-env" "$root/deploy/arm/environment.yml" "1.5 GB"
  make_sysroot
}

# The program with every library that it loads, the C library and its loader too, so that it needs nothing of the
# board's own. Only the loader's path is fixed.
pack_for_arm() {
  local packed=$arm_dir/packed/opt/saccade libraries=/usr/lib/aarch64-linux-gnu loader=ld-linux-aarch64.so.1 file
  rm -rf "$arm_dir/packed"
  mkdir -p "$packed"/{bin,lib,share}
  cp "$arm_dir/bin/saccade" "$packed/bin"
  cp "$root/LICENSE" "$packed"
  cp -r "$sysroot"/usr/share/tesseract-ocr/*/tessdata "$packed/share"
  qemu-execve-aarch64 -L "$sysroot" -E LD_TRACE_LOADED_OBJECTS=1 -E LD_PRELOAD=libtesseract.so.5 "$packed/bin/saccade" |
    awk '$2 == "=>" { print $1 }' | while read -r file; do
    cp "$sysroot$libraries/$file" "$packed/lib"
    # A library's own RUNPATH would hide the program's RPATH from it.
    [[ -z $(patchelf --print-rpath "$packed/lib/$file") ]] || patchelf --remove-rpath "$packed/lib/$file"
  done
  cp "$sysroot$libraries/$loader" "$packed/lib"
  patchelf --set-interpreter "/opt/saccade/lib/$loader" --force-rpath --set-rpath /opt/saccade/lib "$packed/bin/saccade"
  tar --create --gzip --owner 0 --group 0 --file "$arm_dir/saccade-arm64.tar.gz" --directory "${packed%/*}" saccade
}

build_for_arm() {
  enter_arm_environment
  build arm --target saccade
  pack_for_arm
  say "Built build/arm/saccade-arm64.tar.gz. On the board: sudo tar -xf saccade-arm64.tar.gz -C /opt"
}

test_for_arm() {
  cd "$root" || exit
  build_for_arm
  build arm
  build_saccade # to compare with; the tests also use its environment's ffmpeg
  ctest --preset arm --parallel "$jobs"
  add_test_packages
  pytest tests/test_arm.py
}
