#include "saccade/library/match/viewer.h"

#include <ranges>

#include "saccade/library/match/sift.h"

namespace saccade::match {
namespace {

constexpr double kStoredRate = 3;
constexpr Size kStoredFrame{32, 24};
// A picture has no motion to be told by, so it keeps more detail.
constexpr Size kSeenPicture{96, 72};
constexpr Size kStoredPicture{64, 48};

/// `box` in the coordinates in which `window` runs from 0 to 1.
Box within(const Box& box, const Box& window) {
  return box.moved({-window.left, -window.top}).stretched(1 / window.width(), 1 / window.height());
}

}  // namespace

Strip Viewing::strip_to_store() const {
  Strip stored;
  for (const Seconds time : samples) {
    const Picture seen = view.strip.picture(view.strip.nearest(time));
    stored.add(time, seen.resampled(view.is_picture() ? kStoredPicture : kStoredFrame));
  }
  return stored;
}

Viewing Viewing::turned() const {
  Viewing result{.view = {1 / view.aspect, view.duration}, .samples = samples, .window = match::turned(window)};
  for (int i = 0; i < view.strip.count(); ++i)
    result.view.strip.add(view.strip.time(i), view.strip.picture(i).turned());
  for (size_t i = 0; i < portraits.size(); ++i) {
    result.portraits.push_back({portraits[i].time, match::turned(portraits[i].region)});
    result.portrait_pictures.add(portrait_pictures.at(i).turned());
  }
  return result;
}

Picture Viewer::render(image::FrameScaler& scaler, const Frame& frame, Size size, const Box& window, bool colour) {
  const Size whole{static_cast<int>(size.width / window.width()), static_cast<int>(size.height / window.height())};
  pixels_.resize(size.area());
  // Skipping rows saves time on a video, but makes a mess of a screenshot's text.
  scaler.render(first_ ? frame : image::thinned(frame, colour ? scaled(whole, 2) : whole), size, pixels_,
                window.stretched(frame.size.width, frame.size.height));
  return Picture::of(pixels_, size, colour);
}

void Viewer::add(const Frame& frame) {
  if (windows_.empty() && !first_) {
    first_ = frame;
    return;
  }
  if (first_) take(*std::exchange(first_, std::nullopt), shots::Sketch::kSize);
  take(frame, shots::Sketch::kSize);
}

void Viewer::take(const Frame& frame, Size size) {
  constexpr Size kBorderProbe{128, 96};
  const auto slot = [](Seconds time) { return std::floor(time.count() * kStoredRate + 0.01); };
  const bool stored = viewing_.samples.empty() || slot(frame.time) > slot(viewing_.samples.back());
  frame_size_ = frame.size;
  if (stored) borders_.add(render(border_scaler_, frame, kBorderProbe, {0, 0, 1, 1}));
  Strip& strip = viewing_.view.strip;
  const Box window = borders_.window();
  if (windows_.empty() || windows_.back().second != window) windows_.emplace_back(strip.count(), window);
  const Picture thumbnail = render(strip_scaler_, frame, size, window);
  strip.add(frame.time, thumbnail);
  if (!stored) return;
  viewing_.samples.push_back(frame.time);
  colourful_samples_ += has_colours(pixels_) ? 1 : 0;
  consider_as_keyframe(frame, thumbnail, size == shots::Sketch::kSize && cuts_.is_cut(shots::Sketch::of(pixels_)));
}

void Viewer::consider_as_keyframe(const Frame& frame, const Picture& thumbnail, bool cut) {
  constexpr Seconds kShortestStretch = 1.2s, kShortestShot = 0.6s;
  constexpr double kDrift = 10;  // grey levels
  if (stretch_) {
    const Seconds age = frame.time - stretch_->start;
    if (age >= options_.longest_stretch || (cut && age >= kShortestShot) ||
        (age >= kShortestStretch && distance(stretch_->first, thumbnail) > kDrift))
      end_stretch();
  }
  const double entropy = thumbnail.entropy();
  if (!stretch_) stretch_ = {frame.time, thumbnail, frame, entropy};
  if (entropy > stretch_->entropy) {
    stretch_->best = frame;
    stretch_->entropy = entropy;
  }
}

void Viewer::end_stretch() {
  constexpr double kLeastEntropy = 0.4;
  constexpr double kMostOblong = 8;
  const Stretch stretch = *std::exchange(stretch_, std::nullopt);
  if (stretch.entropy < kLeastEntropy) return;
  const Box window = borders_.window();
  const double aspect = std::clamp(window.width() * frame_size_.width / (window.height() * frame_size_.height),
                                   1 / kMostOblong, kMostOblong);
  const Size size{static_cast<int>(std::sqrt(kSiftArea * aspect)), static_cast<int>(std::sqrt(kSiftArea / aspect))};
  viewing_.portraits.push_back({stretch.best.time, window});
  viewing_.portrait_pictures.add(render(portrait_scaler_, stretch.best, size, window, options_.colour));
}

Viewing Viewer::finish(Seconds duration) {
  if (first_) take(*first_, kSeenPicture);
  end_stretch();
  const Box window = viewing_.window = borders_.window();
  viewing_.view.aspect = window.width() * frame_size_.width / (window.height() * frame_size_.height);
  viewing_.colourful = 5 * colourful_samples_ >= viewing_.samples.size();
  viewing_.view.duration = first_ ? 0s : duration;
  Strip& strip = viewing_.view.strip;
  for (int end = strip.count(); const auto& [first, earlier] : windows_ | std::views::reverse) {
    for (int index = first; index < end && earlier != window; ++index)
      strip.replace(index, strip.picture(index).resampled(strip.size(), within(window, earlier), borders_.level()));
    end = first;
  }
  for (Portrait& portrait : viewing_.portraits) portrait.region = within(portrait.region, window);
  return std::move(viewing_);
}

}  // namespace saccade::match
