#pragma once

// Fingerprints of sound, after Haitsma and Kalker (2002).

#include <array>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "saccade/base/time.h"

namespace saccade::match {

/// A word for each step, of which each bit says whether a band gained on its neighbour. Silence is 0.
using SoundPrint = std::vector<uint32_t>;

inline constexpr int kSoundPrintRate = 5512, kSoundPrintStepSamples = 256;
inline constexpr Seconds kSoundPrintStep = 1s * (1.0 * kSoundPrintStepSamples / kSoundPrintRate);

/// `read` gives so many further samples at kSoundPrintRate, and fewer only at the end.
SoundPrint print_sound(const std::function<std::vector<float>(size_t)>& read);

/// A stretch of a query's sound that another has too.
struct SharedSound {
  TimeSpan query, other;
  double similarity = 0;
};

/// Finds a query's sound in others, in time that grows with their length alone.
class SoundMatcher {
 public:
  explicit SoundMatcher(SoundPrint query);

  /// Those of three seconds or more, or nearly all of a shorter query; in the query's order. Silence and steady tones
  /// lead to none.
  [[nodiscard]] std::vector<SharedSound> find_in(std::span<const uint32_t> other) const;

 private:
  SoundPrint query_;
  std::vector<std::pair<uint32_t, int>> places_;  ///< In order of their keys.
  std::vector<bool> has_key_;
};

/// Where a sound is not silent, and is not what another has at that moment.
struct SoundDifference {
  std::vector<TimeSpan> spans;
  double share = 0;  ///< Of all that is not silent.
};
/// `other` is about `lead` ahead.
SoundDifference sound_difference(const SoundPrint& sound, const SoundPrint& other, Seconds lead);

}  // namespace saccade::match
