# shellcheck shell=bash disable=SC2154
# Builds the Python wheel. Sourced by ./dev.

# The environment's libarchive, which Tesseract needs, is linked with LZO. That is under the GPL, and this build is not.
add_wheel_libraries() {
  local manager folder=$root/build/wheel-libraries log=$root/build/wheel-libraries.log
  [[ -f $folder/lib/libarchive.so ]] && return
  manager=$(command -v micromamba || command -v mamba || command -v conda || fetch_micromamba)
  rm -rf "$folder"
  "$manager" create --yes --prefix "$folder" --override-channels --channel conda-forge --no-deps 'libarchive=3=lgpl*' \
    >"$log" 2>&1 || die "could not fetch libarchive for the wheel; the log is $log"
}

# wheel [PYTHON]. pip calls python/packaging/backend.py, which comes back here with --prepare.
wheel() {
  if [[ ${1:-} == --prepare ]]; then
    add_wheel_libraries
    return
  fi
  # The user's own Python, and not the environment's, since a wheel for an older one than 3.12 suits no other.
  local python
  python=$(PATH=${PATH#"$env_dir/bin:"} command -v "${1:-python3}") || die "there is no ${1:-python3} to build the wheel for"
  "$python" -m pip wheel --no-deps --wheel-dir "$root/build/dist" "$root" >&2
  say "Install it with: pip install $root/build/dist/saccade-*.whl"
}
