#include "saccade/library/match/detail_image.h"

#include <numeric>

#include "saccade/library/match/overlay.h"

namespace saccade::match {
namespace {

View view_of(const Image<uint8_t>& picture, double scale) {
  View view{1.0 * picture.cols() / picture.rows()};
  view.thumbnails.add(0s, scale == 1 ? picture : image::resampled(picture, scaled(size_of(picture), scale)));
  return view;
}

Warp out_of(const Box& window) { return {{window.left, window.top}, {window.width(), 0}, {0, window.height()}}; }

/// Text and drawings lie on a ground of one level.
bool is_drawn(const Image<uint8_t>& picture) {
  ptrdiff_t even = 0;
  for (ptrdiff_t at = picture.cols() + 1; at < picture.size(); ++at)
    even += picture(at) == picture(at - 1) && picture(at) == picture(at - picture.cols()) ? 1 : 0;
  return even > picture.size() / 2;
}

/// A caption in a bar, or what was cropped from the other picture.
bool shows_more_than(const Image<uint8_t>& picture, const Box& shared) {
  constexpr double kMargin = 0.04;
  constexpr int kEdge = 24, kFewestEdges = 12;
  const auto [width, height] = size_of(picture);
  int edges = 0;
  for (int y = 1; y < height; ++y) {
    const bool beside = y >= (shared.top - kMargin) * height && y <= (shared.bottom + kMargin) * height;
    const uint8_t* row = &picture(y, 0);
    for (int x = 1; x < width; ++x) {
      if (beside && x >= (shared.left - kMargin) * width && x <= (shared.right + kMargin) * width) continue;
      edges += std::abs(row[x] - row[x - 1]) + std::abs(row[x] - row[x - width]) > kEdge ? 1 : 0;
    }
  }
  return edges >= kFewestEdges;
}

/// `image` with the brightness and contrast of `model`, by matching their histograms.
Image<float> toned_like(const Image<float>& image, const Image<float>& model) {
  const auto ranks_of = [](const Image<float>& levels) {
    std::array<float, 258> below{};
    for (const float level : levels.reshaped<Eigen::RowMajor>()) {
      const auto whole = static_cast<size_t>(level);
      below[whole + 1] += 1 - (level - whole);
      below[whole + 2] += level - whole;
    }
    std::partial_sum(below.begin(), below.end(), below.begin());
    return below;
  };
  const auto from = ranks_of(image), to = ranks_of(model);
  Image<float> curve(1, 256);
  for (int level = 0; level < curve.cols(); ++level) {
    const float rank = std::midpoint(from[level], from[level + 1]);
    const auto above = std::upper_bound(to.begin() + 1, to.end() - 1, rank);
    curve(level) = (above - to.begin()) - 1.5F + (rank - above[-1]) / (above[0] - above[-1] + 1);
  }
  return image.unaryExpr([&](float level) { return image::sample(curve, level, 0); });
}

/// In units of what noise or compression would explain.
Image<float> difference_in_detail(const Image<float>& first, const Image<float>& second) {
  constexpr double kBand = 3, kNeighbourhood = 1.5;
  constexpr float kNoise = 3, kShare = 0.3F, kOverUsual = 12;
  const Image<float> a = first - image::blurred(first, kBand), b = second - image::blurred(second, kBand);
  const Image<float> difference = image::blurred((a - b).square(), kNeighbourhood);
  // Compression leaves its marks all over, and a change only in places.
  std::vector<float> values(difference.data(), difference.data() + difference.size());
  const auto usual = values.begin() + values.size() * 2 / 3;
  std::ranges::nth_element(values, usual);
  return difference /
         (kNoise * kNoise + kOverUsual * *usual + kShare * image::blurred(a.square() + b.square(), kNeighbourhood) / 2);
}

float greatest(Image<float> difference, std::span<const Box> excused) {
  constexpr Eigen::Index kRim = 3;
  for (const Box& part : excused) {
    const Box box = part.stretched(difference.cols(), difference.rows());
    const auto whole = [](double pixels) { return static_cast<Eigen::Index>(pixels); };
    difference.block(whole(box.top), whole(box.left), whole(box.height()), whole(box.width())) = 0;
  }
  return difference.block(kRim, kRim, difference.rows() - 2 * kRim, difference.cols() - 2 * kRim).maxCoeff();
}

}  // namespace

DetailImage DetailImage::of(const Frame& frame, const Box& window) {
  constexpr double kMostPixels = 720 * 540;

  const Size size = scaled(frame.size, std::min(1.0, std::sqrt(kMostPixels / frame.size.area())));
  return {image::luma_of(image::rendered(frame, size)), window};
}

std::optional<AlignedDetail> align_detail(const DetailImage& query, const DetailImage& candidate, const Warp& warp) {
  const std::array<ThumbnailPair, 1> pair{};
  Warp fitted = out_of(query.window).after(warp).after(out_of(candidate.window).inverse());
  for (const double scale : {0.2, 0.5})
    fitted = refine(view_of(query.picture, scale), view_of(candidate.picture, scale), fitted, pair).warp;
  const View seen = view_of(query.picture, 1), stored = view_of(candidate.picture, 1);
  Overlay overlay(seen, stored, fitted);
  if (!overlay.usable()) return std::nullopt;
  return AlignedDetail{overlay.query(0).grey, overlay.candidate(0).grey, fitted};
}

Image<float> detail_difference(const Image<float>& first, const Image<float>& second) {
  return difference_in_detail(toned_like(first, second), second);
}

bool agree_in_detail(const DetailImage& query, const DetailImage& candidate, const Warp& warp, AllowedEdits allowed) {
  const std::optional<AlignedDetail> aligned = align_detail(query, candidate, warp);
  if (!aligned) return false;
  const auto& [first, second, fitted] = *aligned;
  if (allowed == AllowedEdits::kPicture && (shows_more_than(candidate.picture, fitted.overlap()) ||
                                            shows_more_than(query.picture, fitted.inverse().overlap())))
    return false;
  std::vector<Box> excused;
  if (allowed == AllowedEdits::kVideo || !is_drawn(query.picture) || !is_drawn(candidate.picture))
    excused = {{0, 0, 0.33, 0.2}, {0.67, 0, 1, 0.2}, {0, 0.8, 0.33, 1}, {0.67, 0.8, 1, 1}};
  if (allowed == AllowedEdits::kVideo) excused.push_back({0, 0.75, 1, 1});
  // Either may have lost its highlights.
  return greatest(detail_difference(first, second), excused) <= kNoticeableDifference ||
         greatest(detail_difference(second, first), excused) <= kNoticeableDifference;
}

}  // namespace saccade::match
