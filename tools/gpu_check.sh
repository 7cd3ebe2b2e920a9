#!/usr/bin/env bash
# Builds the histogram kernels with nvcc alone, checks the GPU's against the plain twins, and times them.
# Highway's are timed too if its headers and library are found, by default or through NVCC_APPEND_FLAGS.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

out=build/gpu-check
kernels=src/saccade/image
mkdir -p "$out"
compile=(nvcc -std=c++20 -O2 -lineinfo -arch=native -Isrc -DSACCADE_CUDA)
vector=("$kernels/histogram_vector.cc" -lhwy)
echo '#include <hwy/highway.h>' >"$out/probe.cc"
"${compile[@]}" -shared "$out/probe.cc" -lhwy -o "$out/probe.so" 2>/dev/null || vector=(-DSACCADE_NO_HIGHWAY)
"${compile[@]}" bench/histogram_bench.cc "$kernels"/histogram_{plain.cc,cuda.cu} "${vector[@]}" -o "$out/histogram_bench"
"$out/histogram_bench" --need-gpu "$@"
