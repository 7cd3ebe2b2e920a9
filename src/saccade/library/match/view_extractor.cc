#include "saccade/library/match/view_extractor.h"

#include <numeric>
#include <ranges>

#include "saccade/image/image_ops.h"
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

/// The information in its steps from pixel to pixel, in bits: 0 for a blank, less for a blurred than a sharp one.
double entropy_of(const Image<uint8_t>& luma) {
  std::array<int, 256> counts{};
  for (ptrdiff_t i = luma.cols() + 1; i < luma.size(); ++i)
    ++counts[(std::abs(luma(i) - luma(i - 1)) + std::abs(luma(i) - luma(i - luma.cols()))) / 3];
  const double total = std::reduce(counts.begin(), counts.end());
  double bits = 0;
  for (const int count : counts) bits -= count > 0 ? count / total * std::log2(count / total) : 0;
  return bits;
}

/// Whether a good part of these 0xAARRGGBB pixels has a hue that their brightness does not explain.
bool has_colours(std::span<const uint32_t> pixels) {
  constexpr float kNoticeable = 5, kLeastShare = 0.25F;
  // Under a tint, such as sepia, all pixels of one brightness have one colour.
  const auto band = [](uint32_t pixel) { return pixel >> 11U & 31U; };
  const auto colour = [](uint32_t pixel) -> Eigen::Array2f {
    return Eigen::Array2f(pixel >> 16U & 255U, pixel & 255U) - static_cast<float>(pixel >> 8U & 255U);
  };
  Eigen::Array<float, 2, 32> sums = Eigen::Array<float, 2, 32>::Zero();
  std::array<float, 32> counts{};
  for (const uint32_t pixel : pixels) {
    sums.col(band(pixel)) += colour(pixel);
    ++counts[band(pixel)];
  }
  const auto stands_out = [&](uint32_t pixel) {
    return ((colour(pixel) - sums.col(band(pixel)) / counts[band(pixel)]).abs() > kNoticeable).any();
  };
  return std::ranges::count_if(pixels, stands_out) > kLeastShare * pixels.size();
}

}  // namespace

ThumbnailSequence ExtractedView::thumbnails_to_store() const {
  ThumbnailSequence stored;
  for (const Seconds time : samples) {
    const Image<uint8_t> seen = view.thumbnails.picture(view.thumbnails.nearest(time));
    stored.add(time, image::resampled(seen, view.is_picture() ? kStoredPicture : kStoredFrame));
  }
  return stored;
}

ExtractedView ExtractedView::turned() const {
  ExtractedView result{.view = {1 / view.aspect, view.duration}, .samples = samples, .window = image::turned(window)};
  for (int i = 0; i < view.thumbnails.count(); ++i)
    result.view.thumbnails.add(view.thumbnails.time(i), image::turned(view.thumbnails.picture(i)));
  for (const RawKeyframe& raw : raw_keyframes) result.raw_keyframes.push_back({raw.time, image::turned(raw.region)});
  for (size_t i = 0; i < grey_keyframes.count(); ++i) result.grey_keyframes.add(image::turned(grey_keyframes.at(i)));
  for (size_t i = 0; i < colour_keyframes.count(); ++i)
    result.colour_keyframes.add(image::turned(colour_keyframes.at(i)));
  return result;
}

Image<uint32_t> ViewExtractor::render(image::FrameScaler& scaler, const Frame& frame, Size size, const Box& window,
                                      bool sharp) const {
  const Size whole{static_cast<int>(size.width / window.width()), static_cast<int>(size.height / window.height())};
  Image<uint32_t> colour(size.height, size.width);
  // Skipping rows saves time on a video, but makes a mess of a screenshot's text.
  scaler.render(first_ ? frame : image::thinned(frame, sharp ? scaled(whole, 2) : whole), size, pixels_of(colour),
                window.stretched(frame.size.width, frame.size.height));
  return colour;
}

void ViewExtractor::add(const Frame& frame) {
  if (windows_.empty() && !first_) {
    first_ = frame;
    return;
  }
  if (first_) take(*std::exchange(first_, std::nullopt), shots::FrameSignature::kSize);
  take(frame, shots::FrameSignature::kSize);
}

void ViewExtractor::take(const Frame& frame, Size size) {
  constexpr Size kBorderProbe{128, 96};
  const auto slot = [](Seconds time) { return std::floor(time.count() * kStoredRate + 0.01); };
  const bool stored = extracted_.samples.empty() || slot(frame.time) > slot(extracted_.samples.back());
  frame_size_ = frame.size;
  if (stored) borders_.add(image::luma_of(render(border_scaler_, frame, kBorderProbe, {0, 0, 1, 1})));
  ThumbnailSequence& thumbnails = extracted_.view.thumbnails;
  const Box window = borders_.window();
  if (windows_.empty() || windows_.back().second != window) windows_.emplace_back(thumbnails.count(), window);
  const Image<uint32_t> colour = render(thumbnail_scaler_, frame, size, window);
  const Image<uint8_t> thumbnail = image::luma_of(colour);
  thumbnails.add(frame.time, thumbnail);
  if (!stored) return;
  extracted_.samples.push_back(frame.time);
  colourful_samples_ += has_colours(pixels_of(colour)) ? 1 : 0;
  consider_as_keyframe(
      frame, thumbnail,
      size == shots::FrameSignature::kSize && cuts_.is_cut(shots::FrameSignature::of(pixels_of(colour))));
}

void ViewExtractor::consider_as_keyframe(const Frame& frame, const Image<uint8_t>& thumbnail, bool cut) {
  constexpr Seconds kShortestStretch = 1.2s, kShortestShot = 0.6s;
  constexpr double kDrift = 10;  // grey levels
  if (stretch_) {
    const Seconds age = frame.time - stretch_->start;
    if (age >= options_.longest_stretch || (cut && age >= kShortestShot) ||
        (age >= kShortestStretch && image::mean_difference(stretch_->first, thumbnail) > kDrift))
      end_stretch();
  }
  const double entropy = entropy_of(thumbnail);
  if (!stretch_) stretch_ = {frame.time, thumbnail, frame, entropy};
  if (entropy > stretch_->entropy) {
    stretch_->best = frame;
    stretch_->entropy = entropy;
  }
}

void ViewExtractor::end_stretch() {
  constexpr double kLeastEntropy = 0.4;
  constexpr double kMostOblong = 8;
  const Stretch stretch = *std::exchange(stretch_, std::nullopt);
  if (stretch.entropy < kLeastEntropy) return;
  const Box window = borders_.window();
  const double aspect = std::clamp(window.width() * frame_size_.width / (window.height() * frame_size_.height),
                                   1 / kMostOblong, kMostOblong);
  const Size size{static_cast<int>(std::sqrt(kSiftArea * aspect)), static_cast<int>(std::sqrt(kSiftArea / aspect))};
  extracted_.raw_keyframes.push_back({stretch.best.time, window});
  Image<uint32_t> colour = render(keyframe_scaler_, stretch.best, size, window, options_.colour);
  if (options_.colour) {
    extracted_.colour_keyframes.add(std::move(colour));
  } else {
    extracted_.grey_keyframes.add(image::luma_of(colour));
  }
}

ExtractedView ViewExtractor::finish(Seconds duration) {
  if (first_) take(*first_, kSeenPicture);
  end_stretch();
  const Box window = extracted_.window = borders_.window();
  extracted_.view.aspect = window.width() * frame_size_.width / (window.height() * frame_size_.height);
  extracted_.colourful = 5 * colourful_samples_ >= extracted_.samples.size();
  extracted_.view.duration = first_ ? 0s : duration;
  ThumbnailSequence& thumbnails = extracted_.view.thumbnails;
  for (int end = thumbnails.count(); const auto& [first, earlier] : windows_ | std::views::reverse) {
    for (int index = first; index < end && earlier != window; ++index)
      thumbnails.replace(index, image::resampled(thumbnails.picture(index), thumbnails.size(), within(window, earlier),
                                                 borders_.level()));
    end = first;
  }
  for (RawKeyframe& raw : extracted_.raw_keyframes) raw.region = within(raw.region, window);
  return std::move(extracted_);
}

}  // namespace saccade::match
