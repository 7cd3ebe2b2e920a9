#include "saccade/shots/histogram_log.h"

#include <algorithm>

namespace saccade::shots {

void HistogramLog::add(int64_t frame, const float* shares) {
  frames_.push_back(frame);
  shares_.insert(shares_.end(), shares, shares + width_);
  if (frames_.size() - stretch_start_ > 2 * kExactFrames + lag_) thin();
}

void HistogramLog::mark() {
  stretch_start_ = frames_.size() - std::min(frames_.size(), lag_);
  stride_ = 1;
}

void HistogramLog::forget_before(int64_t frame) {
  const size_t count = std::ranges::lower_bound(frames_, frame) - frames_.begin();
  frames_.erase(frames_.begin(), frames_.begin() + count);
  shares_.erase(shares_.begin(), shares_.begin() + count * width_);
  stretch_start_ -= std::min(stretch_start_, count);
}

void HistogramLog::thin() {
  const size_t recent = frames_.size() - lag_;
  while ((frames_[recent - 1] - frames_[stretch_start_]) / stride_ >= int64_t{kExactFrames}) stride_ *= 2;
  size_t kept = stretch_start_;
  for (size_t i = stretch_start_; i < frames_.size(); ++i) {
    if (i < recent && frames_[i] % stride_ != 0) continue;
    if (kept != i) std::copy_n(shares_.begin() + i * width_, width_, shares_.begin() + kept * width_);
    frames_[kept++] = frames_[i];
  }
  frames_.resize(kept);
  shares_.resize(kept * width_);
}

int64_t HistogramLog::medoid(int64_t first, int64_t end, const image::HistogramEngine& engine) const {
  int64_t stride = 1;
  while (end - first > stride * int64_t{kExactFrames}) stride *= 2;
  std::vector<int64_t> frames;
  std::vector<float> shares;
  for (auto at = std::ranges::lower_bound(frames_, first); at != frames_.end() && *at < end; ++at) {
    if (*at % stride != 0) continue;
    frames.push_back(*at);
    const auto own = shares_.begin() + (at - frames_.begin()) * width_;
    shares.insert(shares.end(), own, own + width_);
  }
  return frames.empty() ? (first + end - 1) / 2 : frames[engine.medoid({shares, width_})];
}

}  // namespace saccade::shots
