# shellcheck shell=bash disable=SC2154
# Makes and enters the conda-forge environments. Sourced by ./dev.

fetch_micromamba() {
  local platform target=$root/build/micromamba
  case $(uname -m) in
    x86_64) platform=linux-64 ;;
    *) platform=linux-$(uname -m) ;;
  esac
  local url=https://github.com/mamba-org/micromamba-releases/releases/latest/download/micromamba-$platform
  if [[ ! -x $target ]]; then
    say "Downloading micromamba"
    curl --fail --silent --show-error --location --output "$target.part" "$url" ||
      wget --quiet --output-document "$target.part" "$url" ||
      die "could not download micromamba. Install micromamba, mamba or conda, then run this again."
    chmod +x "$target.part"
    mv "$target.part" "$target"
  fi
  echo "$target"
}

# use_environment FOLDER FILE SIZE: puts it on the PATH, and first makes it unless it was made from this very file.
use_environment() {
  local manager log=$1.log stamp=$1/environment.yml
  if ! cmp -s "$2" "$stamp"; then
    mkdir -p "$root/build"
    manager=$(command -v micromamba || command -v mamba || command -v conda || fetch_micromamba)
    say "Creating an environment in ${1#"$root/"} (once; about $3)"
    rm -rf "$1"
    if ! CONDA_ALWAYS_YES=true MAMBA_ALWAYS_YES=true "$manager" env create --prefix "$1" --file "$2" >"$log" 2>&1; then
      tail -n 20 "$log" >&2
      die "could not create the environment; the whole log is $log"
    fi
    cp "$2" "$stamp"
  fi
  export PATH=$1/bin:$PATH
  export CCACHE_BASEDIR=$root CCACHE_COMPILERCHECK=content PYTHONNOUSERSITE=1
}

# conda-forge has OpenVINO's libraries but not its headers; Intel's wheel of the same version has them.
add_openvino_headers() {
  local version scratch=$root/build/openvino-wheel
  version=$(sed -n 's/.*- libopenvino=\([0-9.]*\).*/\1/p' "$root/environment.yml")
  if python -m pip install --quiet --root-user-action=ignore --no-deps --no-compile --upgrade --retries 2 \
    --target "$scratch" "openvino==$version" >&2; then
    mv "$scratch/openvino/include/openvino" "$env_dir/include/"
    rm -rf "$scratch" "$root"/build/*/build.ninja
  else
    say "OpenVINO's headers could not be fetched: building with ONNX Runtime alone, which is slower"
  fi
}

add_test_packages() {
  local stamp=$env_dir/requirements.txt
  cmp -s "$root/tests/requirements.txt" "$stamp" && return
  python -m pip install --quiet --root-user-action=ignore --no-compile --retries 2 -r "$root/tests/requirements.txt" >&2
  cp "$root/tests/requirements.txt" "$stamp"
}

enter_environment() {
  use_environment "$env_dir" "$root/environment.yml" "3 GB"
  [[ -d $env_dir/include/openvino ]] || add_openvino_headers
}

# Only the compiler and the libraries of saccade-count, in the same versions.
enter_quick_environment() {
  local file=$root/build/quick-env.yml
  local names='cmake|gxx|ninja|pkg-config|cairo|cli11|dcmtk|eigen|ffmpeg|icu|lcms2|libcurl|libhwy|libtiff|libwebp-base'
  names+='|libzip|nlohmann_json|onnx|onnxruntime-cpp|openssl|pugixml|yaml-cpp|zlib'
  grep -E "^[a-z]|^  - (conda-forge|nodefaults|$names)(=|\$)" "$root/environment.yml" >"$file"
  use_environment "$root/build/quick-env" "$file" "2 GB"
}
