#pragma once

#include <immintrin.h>

#include "saccade/image/layers.h"

#define SACCADE_AVX2 __attribute__((target("avx2,fma,f16c")))
#define SACCADE_AVX2_INLINE SACCADE_AVX2 inline __attribute__((always_inline))

// What the int16 and int8 layers share. Their slabs hold float16.
namespace saccade::image::avx2 {

inline constexpr int kLanes = 8;

SACCADE_AVX2_INLINE __m256 all(float value) { return _mm256_set1_ps(value); }
SACCADE_AVX2_INLINE __m256 magnitude(__m256 x) { return _mm256_andnot_ps(all(-0.0F), x); }
SACCADE_AVX2_INLINE __m256i load_bits(const void* from) {
  return _mm256_loadu_si256(static_cast<const __m256i*>(from));
}
SACCADE_AVX2_INLINE __m256 load(const Half* from) {
  return _mm256_cvtph_ps(_mm_loadu_si128(reinterpret_cast<const __m128i*>(from)));
}
SACCADE_AVX2_INLINE void store(__m256 values, Half* to) {
  _mm_storeu_si128(reinterpret_cast<__m128i*>(to), _mm256_cvtps_ph(values, _MM_FROUND_TO_NEAREST_INT));
}

/// 1 / (1 + e^x) for x >= 0, with a cubic fitted to e^(x/4). It is right to 0.0007, and so is x times it.
SACCADE_AVX2_INLINE __m256 tail(__m256 x) {
  __m256 root = _mm256_fmadd_ps(x, all(0.0046213F), all(0.0258241F));
  root = _mm256_fmadd_ps(x, _mm256_fmadd_ps(x, root, all(0.2536747F)), all(1));
  root *= root;
  return _mm256_rcp_ps(_mm256_fmadd_ps(root, root, all(1)));
}
SACCADE_AVX2_INLINE __m256 sigmoid(__m256 x) {
  const __m256 low = tail(magnitude(x));
  return _mm256_blendv_ps(1.0F - low, low, x);
}
SACCADE_AVX2_INLINE __m256 silu(__m256 x) {
  const __m256 size = magnitude(x);
  __m256 positive;  // GCC makes two instructions of the intrinsic
  asm("vmaxps %[zero], %[x], %[positive]" : [positive] "=x"(positive) : [x] "x"(x), [zero] "xm"(_mm256_setzero_ps()));
  return _mm256_fnmadd_ps(size, tail(size), positive);
}

}  // namespace saccade::image::avx2
