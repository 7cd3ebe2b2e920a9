#pragma once

#include <array>
#include <variant>

#include "saccade/base/frame.h"
#include "saccade/base/mention.h"

namespace saccade::operators {

/// Of what goes from step to step. Text and tags are both Mentions.
enum class Type { kFrames, kText, kTags, kNumber, kBoolean, kVector };
inline constexpr std::array kTypeNames{"frames", "text", "tags", "number", "boolean", "vector"};
inline std::string name_of(Type type) { return kTypeNames[static_cast<size_t>(type)]; }

/// Frames that stand for a file. Each lasts until the next; a picture's one frame lasts no time.
struct SampledFrames {
  std::vector<Frame> frames;
  Size size;  ///< The file's own.

  [[nodiscard]] bool is_picture() const { return frames.size() == 1 && frames.front().duration == 0s; }
  /// The middle frames of up to `most` equal parts.
  [[nodiscard]] std::vector<Frame> spread(size_t most) const;
};

inline TimeSpan span_of(const Frame& frame) { return {frame.time, frame.time + frame.duration}; }

using Value = std::variant<Mentions, double, bool, std::vector<float>, SampledFrames>;

/// In order of time. Mentions of the same words that touch become one, with the text and score of the surest.
Mentions joined(Mentions mentions);

}  // namespace saccade::operators
