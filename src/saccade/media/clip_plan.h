#pragma once

// Which of a video's coded pictures a clip can take as they are.

#include <optional>
#include <span>
#include <vector>

#include "saccade/base/time.h"

namespace saccade::media {

struct CodedPicture {
  Seconds time{};      ///< When it is shown.
  bool key = false;    ///< Decoding can start here, for all that is shown from its time on.
  bool clean = false;  ///< A key that can also follow pictures from another encoder.
};

/// A clip is `head`, coded anew; the pictures from `first` up to `end`, copied; and `tail`, coded anew.
struct ClipPlan {
  std::vector<size_t> head, tail;  ///< In the order of showing.
  size_t first = 0, end = 0;
};

/// A video's pictures, numbered in the order in which they are decoded.
class PictureIndex {
 public:
  explicit PictureIndex(std::vector<CodedPicture> pictures);

  [[nodiscard]] size_t count() const { return pictures_.size(); }
  [[nodiscard]] const CodedPicture& operator[](size_t number) const { return pictures_[number]; }
  /// Those that begin in the span, in the order of showing.
  [[nodiscard]] std::span<const size_t> shown_in(TimeSpan span) const;
  /// Where decoding must start to give this picture.
  [[nodiscard]] std::optional<size_t> key_for(size_t number) const;

  /// Copies as much as needs nothing from outside the span, which must not be empty.
  [[nodiscard]] ClipPlan with_new_ends(TimeSpan span) const;
  /// Copies all, with what it needs from outside the span. Nothing if there is no key to start from.
  [[nodiscard]] std::optional<ClipPlan> with_hidden_ends(TimeSpan span) const;

 private:
  std::vector<CodedPicture> pictures_;
  std::vector<size_t> by_time_, keys_;
};

}  // namespace saccade::media
