#include "saccade/counting/motion/background.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <utility>

namespace saccade::motion {
namespace {

// Sample n moves a pixel by up to kFirstStep / n, of 255. The first dozen together can undo any object of the first.
constexpr int kFirstStep = 110;
constexpr int kSamplesToTrust = 12;
constexpr Seconds kEarlyPeriod = 0.18s;
constexpr Seconds kLaterPeriod = 0.45s;  // at a step of 1, a standing car takes most of a red light to fade in

constexpr double kLeastEdgesSeen = 0.4;  // traffic hides fewer than the rest, and a new view has fewer by chance
constexpr double kFarthestSway = 0.08;   // of the shorter side
constexpr Seconds kLongestMisfit = 3s;   // a bus may fill the picture for so long
constexpr int kMostPreviewMisfits = 6;
constexpr Seconds kSwayFading = 2s;

template <class Pixel>
[[gnu::always_inline]] inline void step_run(Pixel* __restrict kept, const Pixel* __restrict seen, int count,
                                            Pixel step) {
  for (int x = 0; x < count; ++x) {
    const Pixel own = kept[x], other = seen[x], lower = own < other ? own : other;
    const Pixel up = other - lower, down = own - lower;
    kept[x] = own + (up < step ? up : step) - (down < step ? down : step);
  }
}

/// Moves each sample of `own` toward that of `plane` which lies (`right`, `down`) from it.
template <class Pixel>
void step_toward(std::vector<uint8_t>& own, const Plane& plane, int right, int down, Pixel step) {
  constexpr int kRun = 32;  // compilers vectorise a loop of known length
  const auto [width, height] = plane.size;
  const int count = width - std::abs(right);
  for (int y = std::max(0, -down); y < std::min(height, height - down); ++y) {
    Pixel* kept = reinterpret_cast<Pixel*>(own.data()) + ptrdiff_t{y} * width + std::max(0, -right);
    const Pixel* seen =
        reinterpret_cast<const Pixel*>(plane.data + (y + down) * plane.stride_bytes) + std::max(0, right);
    int x = 0;
    for (; x + kRun <= count; x += kRun) step_run(kept + x, seen + x, kRun, step);
    step_run(kept + x, seen + x, count - x, step);
  }
}

}  // namespace

bool BackgroundLearner::preview(const Frame& frame, const Thumbnail& picture) {
  previewed_ = true;
  ++misfits_;
  if (!store_) {
    restart(frame);
  } else if (has_format_of(frame) && align(picture)) {
    misfits_ = 0;
    learn(frame);
  }
  return misfits_ < kMostPreviewMisfits;
}

BackgroundLearner::Reading BackgroundLearner::read(const Frame& frame, const Thumbnail& picture, bool cut) {
  if (std::exchange(previewed_, false)) {
    time_ = learnt_at_ = fitted_at_ = frame.time;
    store_->sway = {};
  }
  leftover_sway_ = leftover_sway_ * std::exp((std::exchange(time_, frame.time) - frame.time) / kSwayFading);
  const bool comparable = store_ && has_format_of(frame);
  if (comparable && align(picture)) {
    fitted_at_ = frame.time;
    if (frame.time - learnt_at_ >= (samples_ < 2 * kSamplesToTrust ? kEarlyPeriod : stride() * kLaterPeriod))
      learn(frame);
    if (samples_ < kSamplesToTrust) return {nullptr, store_->sway + leftover_sway_};
    auto background = std::make_shared<Background>(*store_);  // with this frame's own sway and gain
    background->picture.pixels = store_;
    return {std::move(background), store_->sway + leftover_sway_};
  }
  // A background that is not yet trusted is not worth waiting for.
  if (!comparable || cut || samples_ < kSamplesToTrust || frame.time - fitted_at_ > kLongestMisfit) {
    leftover_sway_ = comparable && !cut ? leftover_sway_ + store_->sway : Point();
    restart(frame);
  }
  return {nullptr, store_->sway + leftover_sway_};
}

void BackgroundLearner::restart(const Frame& frame) {
  store_ = std::make_shared<Store>();
  store_->picture = {
      .planes = frame.planes, .colour = frame.colour, .orientation = frame.orientation, .size = frame.size};
  for (size_t c = 0; c < 3; ++c) {
    const Plane& plane = frame.planes[c];
    const ptrdiff_t row = ptrdiff_t{plane.size.width} * (frame.colour.bit_depth > 8 ? 2 : 1);
    std::vector<uint8_t>& bytes = store_->bytes[c];
    bytes.resize(row * plane.size.height + image::kRowSlack * sizeof(uint16_t));
    for (ptrdiff_t y = 0; y < plane.size.height; ++y)
      std::memcpy(&bytes[y * row], plane.data + y * plane.stride_bytes, row);
    store_->picture.planes[c].data = bytes.data();
    store_->picture.planes[c].stride_bytes = row;
  }
  store_->picture.index = ++revisions_;
  samples_ = 1;
  learnt_at_ = fitted_at_ = frame.time;
  thumbnail_ = Thumbnail::of(store_->picture, scaler_);
  sway_.set_background(thumbnail_);
}

// Once it has settled, half as many samples of twice the step do as well.
int BackgroundLearner::stride() const { return samples_ > kFirstStep / 2 ? 2 : 1; }

bool BackgroundLearner::has_format_of(const Frame& frame) const {
  const Frame& own = store_->picture;
  return std::ranges::equal(own.planes, frame.planes, {}, &Plane::size, &Plane::size) &&
         own.colour.bit_depth == frame.colour.bit_depth && own.colour.matrix == frame.colour.matrix;
}

bool BackgroundLearner::align(const Thumbnail& picture) {
  store_->gain = exposure_change(thumbnail_.rgb, picture, 0.02F);
  const auto [red, green, blue] = store_->gain;
  const SwayEstimator::Fit fit = sway_.estimate(picture, store_->sway, (red + 2 * green + blue) / 4);
  if (fit.edges_seen < kLeastEdgesSeen || length(fit.sway) > kFarthestSway * picture.frame.shorter()) return false;
  store_->sway = fit.sway;
  return true;
}

void BackgroundLearner::learn(const Frame& frame) {
  learnt_at_ = frame.time;
  store_->picture.index = ++revisions_;
  samples_ = std::min(samples_ + 1, kFirstStep);
  const int step = stride() * (kFirstStep / samples_);
  const Orientation& turn = frame.orientation;
  const Size stored = turn.swaps_sides() ? Size{frame.size.height, frame.size.width} : frame.size;
  const Point shift{dot({turn.xx, turn.xy}, store_->sway) / stored.width,
                    dot({turn.yx, turn.yy}, store_->sway) / stored.height};
  for (size_t c = 0; c < 3; ++c) {
    const Plane& plane = frame.planes[c];
    const auto right = static_cast<int>(std::lround(shift.x * plane.size.width));
    const auto down = static_cast<int>(std::lround(shift.y * plane.size.height));
    if (frame.colour.bit_depth > 8) {
      step_toward<uint16_t>(store_->bytes[c], plane, right, down, step << (frame.colour.bit_depth - 8));
    } else {
      step_toward<uint8_t>(store_->bytes[c], plane, right, down, step);
    }
  }
  thumbnail_ = Thumbnail::of(store_->picture, scaler_);
  sway_.set_background(thumbnail_);
}

}  // namespace saccade::motion
