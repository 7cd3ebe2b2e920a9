#include "saccade/media/clock_survey.h"

#include <algorithm>

namespace saccade::media {
namespace {

constexpr int64_t kBytesPerReading = 1 << 20;
constexpr int64_t kFewestReadings = 16;
constexpr int64_t kMostReadings = 256;
constexpr int64_t kClosestReadings = 1024;  // bytes

std::optional<ClockReading> read_clock(Demuxer& demuxer, int64_t byte) {
  constexpr int kMostUnstampedPackets = 100;
  if (!demuxer.seek_byte(byte)) return std::nullopt;
  for (int i = 0; i < kMostUnstampedPackets; ++i) {
    const std::optional<Demuxer::Packet> packet = demuxer.read();
    if (!packet) break;
    if (const std::optional<Seconds> stamp = packet->stamp_in_file()) return ClockReading{byte, *stamp};
  }
  return std::nullopt;
}

/// A still scene also packs much time into few bytes, but only a jump keeps it all as the span is halved.
bool runs_steadily(Demuxer& demuxer, const ClockReading& from, const ClockReading& to, Seconds plausible) {
  const Seconds reordering = 16 * demuxer.step();
  const Seconds advance = to.stamp - from.stamp;
  if (advance <= plausible) return advance >= -reordering;
  if (to.byte - from.byte <= kClosestReadings) return false;
  const std::optional<ClockReading> middle = read_clock(demuxer, (from.byte + to.byte) / 2);
  return middle && runs_steadily(demuxer, from, *middle, plausible) && runs_steadily(demuxer, *middle, to, plausible);
}

}  // namespace

std::vector<ClockReading> survey_clock(Demuxer& demuxer, int64_t file_bytes) {
  const int64_t count = std::clamp(file_bytes / kBytesPerReading, kFewestReadings, kMostReadings);
  std::vector<ClockReading> readings;
  std::vector<Seconds> advances;
  const auto read_at = [&](int64_t byte) {
    const std::optional<ClockReading> reading = read_clock(demuxer, byte);
    if (reading && !readings.empty()) advances.push_back(reading->stamp - readings.back().stamp);
    if (reading) readings.push_back(*reading);
    return reading.has_value();
  };
  for (int64_t i = 0; i < count; ++i) read_at(file_bytes / count * i);
  // Closes in on the end, as far as there are packets.
  for (int64_t rest = file_bytes / count / 4; rest > kClosestReadings && read_at(file_bytes - rest);) rest /= 4;
  if (advances.empty()) return readings;

  std::ranges::sort(advances);
  const Seconds plausible = std::max(demuxer.longest_gap(), 1.5 * advances[advances.size() / 2]);
  const auto last = std::ranges::adjacent_find(readings, [&](const ClockReading& from, const ClockReading& to) {
    return !runs_steadily(demuxer, from, to, plausible);
  });
  if (last != readings.end()) readings.erase(last + 1, readings.end());
  return readings;
}

}  // namespace saccade::media
