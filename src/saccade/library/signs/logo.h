#pragma once

#include <vector>

#include "saccade/base/files.h"
#include "saccade/base/frame.h"
#include "saccade/library/signs/outline.h"

namespace saccade::signs {

/// A logo's picture as outlines of many sizes.
class Logo {
 public:
  /// Throws if the picture cannot be read, or is blank, tiny or too plain.
  explicit Logo(const Path& picture);

  /// Small ones, a little over an octave of them, to search with.
  [[nodiscard]] const std::vector<Outline>& search_outlines() const { return search_outlines_; }

  struct Match {
    Box box;
    float score = 0;
  };
  /// The best fit near `guess`, found quickly.
  [[nodiscard]] Match adjust(const Frame& frame, const Box& guess) const;
  /// The best fit very near `guess`, judged in detail.
  [[nodiscard]] Match judge(const Frame& frame, const Box& guess) const;

 private:
  std::vector<Outline> search_outlines_, fitting_outlines_;
};

}  // namespace saccade::signs
