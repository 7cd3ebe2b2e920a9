#include "saccade/library/operators/change_gate.h"

namespace saccade::operators {
namespace {

/// Each pixel's median over the time around, which leaves out what only passes through.
Image<float> steady_view(const match::ThumbnailSequence& thumbnails, Seconds time) {
  constexpr int kEachWay = 3;  // a second, so a caption of 1.3 s stays in
  const int middle = thumbnails.nearest(time);
  std::vector<Image<uint8_t>> around;
  for (int i = std::max(middle - kEachWay, 0); i <= std::min(middle + kEachWay, thumbnails.count() - 1); ++i)
    around.push_back(thumbnails.picture(i));
  Image<float> view(around[0].rows(), around[0].cols());
  std::vector<uint8_t> levels(around.size());
  for (ptrdiff_t pixel = 0; pixel < view.size(); ++pixel) {
    std::ranges::transform(around, levels.begin(), [&](const Image<uint8_t>& picture) { return picture(pixel); });
    std::ranges::nth_element(levels, levels.begin() + std::ssize(levels) / 2);
    view(pixel) = levels[levels.size() / 2];
  }
  return view;
}

/// The greatest mean change along a few pixels of a row, apart from a change of exposure.
float strongest_change(const Image<float>& before, const Image<float>& now, int pixels) {
  const Image<float> change = now - before - (now - before).mean();
  const Eigen::Index places = change.cols() - pixels + 1;
  Image<float> sums = change.leftCols(places);
  for (int shift = 1; shift < pixels; ++shift) sums += change.middleCols(shift, places);
  return sums.abs().maxCoeff() / pixels;
}

}  // namespace

std::vector<Change> changes_at(std::span<const Frame> frames, const match::ThumbnailSequence& thumbnails) {
  constexpr Seconds kLongestUnseen = 4.5s;
  // In grey levels, a little over what the thumbnails' coding changes. A short word is three pixels wide.
  constexpr float kPassingLevels = 10, kLastingLevels = 12;
  constexpr int kWordPixels = 3;
  std::vector<Change> changes;
  Image<float> seen, seen_steady;
  Seconds read{};
  for (const Frame& frame : frames) {
    Image<float> now = thumbnails.picture(thumbnails.nearest(frame.time)).cast<float>();
    Image<float> steady = steady_view(thumbnails, frame.time);
    if (changes.empty() || frame.time - read > kLongestUnseen ||
        strongest_change(seen_steady, steady, kWordPixels) > kLastingLevels) {
      changes.push_back(Change::kLasting);
      seen_steady = std::move(steady);
      read = frame.time;
    } else {
      changes.push_back(strongest_change(seen, now, 1) > kPassingLevels ? Change::kPassing : Change::kNone);
    }
    if (changes.back() != Change::kNone) seen = std::move(now);
  }
  return changes;
}

}  // namespace saccade::operators
