#pragma once

#include <array>
#include <functional>
#include <variant>

#include "saccade/base/frame.h"
#include "saccade/base/mention.h"

namespace saccade::operators {

/// Of what goes from step to step. Text and tags are both Mentions.
enum class Type { kFrames, kText, kTags, kNumber, kBoolean, kVector };
inline constexpr std::array kTypeNames{"frames", "text", "tags", "number", "boolean", "vector"};
inline std::string name_of(Type type) { return kTypeNames[static_cast<size_t>(type)]; }

/// How a frame differs from the last one that was looked at.
enum class Change {
  kNone,
  kPassing,  ///< Something moves through the picture.
  kLasting,  ///< The view has changed, or something has come to stay, as a caption does.
};

/// Frames that stand for a file. Each lasts until the next; a picture's one frame lasts no time.
struct SampledFrames {
  std::vector<Frame> frames;
  Size size;                    ///< The file's own.
  std::vector<Change> changes;  ///< For each frame. Empty if that is not known.
  using Visitor = std::function<void(const SampledFrames&)>;
  /// Set if the frames are only an overview of a long video. It reads all of that, a stretch at a time.
  std::function<void(const Visitor&)> read_through;

  [[nodiscard]] bool is_picture() const { return frames.size() == 1 && frames.front().duration == 0s; }
  /// The middle frames of up to `most` equal parts.
  [[nodiscard]] std::vector<Frame> spread(size_t most) const;
  [[nodiscard]] bool changed(size_t frame, Change least) const { return changes.empty() || changes[frame] >= least; }
  /// Those with at least such a change, each lasting until the next of them.
  [[nodiscard]] SampledFrames gated(Change least) const;
  /// Gives `visit` these frames, or if they are only an overview, each stretch of the video.
  void for_each_stretch(const Visitor& visit) const { read_through ? read_through(visit) : visit(*this); }
};

inline TimeSpan span_of(const Frame& frame) { return {frame.time, frame.time + frame.duration}; }

using Value = std::variant<Mentions, double, bool, std::vector<float>, SampledFrames>;

/// In order of time. Mentions of the same words that touch become one, with the text and score of the surest.
Mentions joined(Mentions mentions);

}  // namespace saccade::operators
