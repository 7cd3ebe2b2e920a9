#include "saccade/index/packing.h"

#include <zlib.h>

#include <Eigen/Core>
#include <array>
#include <cmath>
#include <cstring>

#include "saccade/base/error.h"
#include "saccade/index/vector_index.h"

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
  return crc32_z(0, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size());
}

}  // namespace saccade::index
