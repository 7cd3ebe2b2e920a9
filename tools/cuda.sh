# shellcheck shell=bash disable=SC2154
# The build for NVIDIA GPUs. Sourced by ./dev.

# Microsoft's wheel has ONNX Runtime with its CUDA provider. The headers are the environment's, of the same version.
add_cuda_runtime() {
  local version folder=$root/build/cuda-runtime
  version=$(find "$env_dir/lib" -name 'libonnxruntime.so.*.*.*' -printf '%f\n' | sed 's/.*\.so\.//')
  [[ -f $folder/libonnxruntime.so.$version ]] && return
  say "Downloading ONNX Runtime $version for CUDA (once; about 250 MB)"
  rm -rf "$folder" "$root/build/cuda"
  python -m pip install --quiet --root-user-action=ignore --no-deps --no-compile --retries 2 \
    --target "$folder/wheel" "onnxruntime-gpu==$version" >&2 || die "could not download onnxruntime-gpu $version"
  mv "$folder"/wheel/onnxruntime/capi/libonnxruntime{_providers_cuda.so,_providers_shared.so,".so.$version"} "$folder"
  ln -s "libonnxruntime.so.$version" "$folder/libonnxruntime.so.1"
  rm -rf "$folder/wheel"
}

build_for_cuda() {
  command -v nvcc >/dev/null || die "the CUDA build needs nvcc on the PATH; install NVIDIA's CUDA toolkit"
  add_cuda_runtime
  build cuda --target saccade
  say "Built build/cuda/bin/saccade. It needs the libraries of CUDA 12 and cuDNN 9; 'saccade doctor' says if it finds them."
}
