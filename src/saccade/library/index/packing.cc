#include "saccade/library/index/packing.h"

#include <Eigen/Core>
#include <array>
#include <bit>
#include <cmath>
#include <cstring>

#include "saccade/base/error.h"
#include "saccade/library/index/vector_index.h"

namespace saccade::index {

std::string pack(std::span<const float> vector) {
  double largest = 0;
  for (const float value : vector) {
    if (!std::isfinite(value)) throw Error("a vector to be stored holds {}", value);
    largest = std::max<double>(largest, std::abs(value));
  }
  std::string bytes(vector.size(), '\0');
  if (largest == 0) return bytes;
  for (size_t at = 0; at < vector.size(); ++at) bytes[at] = static_cast<char>(std::lround(127 / largest * vector[at]));
  return bytes;
}

void unpack_to(std::string_view bytes, float* unit) {
  constexpr size_t kRun = 16;  // a fixed length, so that the compiler widens a vector at a time
  size_t at = 0;
  for (; at + kRun <= bytes.size(); at += kRun) {
    std::array<int8_t, kRun> run{};
    std::memcpy(run.data(), &bytes[at], kRun);
    for (size_t lane = 0; lane < kRun; ++lane) unit[at + lane] = run[lane];
  }
  for (; at < bytes.size(); ++at) unit[at] = static_cast<int8_t>(bytes[at]);
  Eigen::Map<Eigen::VectorXf> vector(unit, std::ssize(bytes));
  if (const float length = vector.norm(); length > 0) vector *= 1 / length;
}

std::vector<float> unpack(std::string_view bytes) {
  std::vector<float> unit(bytes.size());
  unpack_to(bytes, unit.data());
  return unit;
}

uint32_t checksum(std::string_view bytes) {
  // With one multiplier, a flip in a word's top bit could be cancelled by a flip in the next word.
  constexpr uint64_t kGoldenRatio = 0x9E3779B97F4A7C15;
  constexpr uint64_t kRootOfTwo = 0x6A09E667F3BCC909;
  uint64_t sum = bytes.size();
  const auto mix = [&](size_t at, size_t length) {
    uint64_t word = 0;
    std::memcpy(&word, &bytes[at], length);
    sum = std::rotl(sum + word * kRootOfTwo, 29) * kGoldenRatio;
  };
  size_t at = 0;
  for (; at + sizeof sum <= bytes.size(); at += sizeof sum) mix(at, sizeof sum);
  if (at < bytes.size()) mix(at, bytes.size() - at);
  return sum ^ (sum >> 32U);
}

}  // namespace saccade::index
