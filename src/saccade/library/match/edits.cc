#include "saccade/library/match/edits.h"

#include "saccade/library/match/detail_image.h"

namespace saccade::match {
namespace {

Image<uint32_t> own_pixels(const Frame& frame, const SharedPart& part, Size size) {
  return image::rendered(frame, size, part.own);
}

Image<uint32_t> other_pixels(const Frame& frame, const SharedPart& part, Size size) {
  const Image<uint32_t> pixels = image::rendered(frame, size, part.other);
  return part.mirrored ? pixels.rowwise().reverse() : pixels;
}

Size at_most(Size size, double area) { return scaled(size, std::min(1.0, std::sqrt(area / size.area()))); }

Image<float> finer_than(const Image<float>& picture, double sigma) { return picture - image::blurred(picture, sigma); }

const Frame& most_alike(const FrameComparison& moment, const SharedPart& part) {
  const Size size = at_most(part.own.size(), 160 * 120);
  const auto detail = [](const Image<uint32_t>& pixels) { return finer_than(image::luma_of(pixels).cast<float>(), 2); };
  const Image<float> own = detail(own_pixels(moment.own, part, size));
  std::vector<float> distances;
  distances.reserve(moment.others.size());
  for (const Frame& other : moment.others)
    distances.push_back((detail(other_pixels(other, part, size)) - own).abs().sum());
  return moment.others[std::ranges::min_element(distances) - distances.begin()];
}

std::optional<AlignedDetail> aligned(const Frame& own, const Frame& other, const SharedPart& part, Size size) {
  return align_detail({image::luma_of(own_pixels(own, part, size)), {0, 0, 1, 1}},
                      {image::luma_of(other_pixels(other, part, size)), {0, 0, 1, 1}}, {});
}

bool is_recoloured(const Frame& own, const Frame& other, const SharedPart& part) {
  constexpr Size kCoarse{12, 9};
  constexpr int kCodingError = 7;  // levels, as between two guesses at an untagged video's colours
  const Image<uint32_t> a = own_pixels(own, part, kCoarse), b = other_pixels(other, part, kCoarse);
  const auto differs = [](uint32_t one, uint32_t another) {
    return std::ranges::any_of(std::array{0U, 8U, 16U}, [&](unsigned shift) {
      return std::abs(static_cast<int>(one >> shift & 255U) - static_cast<int>(another >> shift & 255U)) > kCodingError;
    });
  };
  return 5 * a.binaryExpr(b, differs).count() > 2 * a.size();
}

/// The middle of the shared part, at no more than this many of the own picture's pixels each way.
SharedPart middle_of(const SharedPart& part, double side) {
  const Size size{static_cast<int>(std::min(0.6 * part.own.width(), side)),
                  static_cast<int>(std::min(0.6 * part.own.height(), side))};
  const Point centre = part.own.centre(),
              scale{part.other.width() / part.own.width(), part.other.height() / part.own.height()};
  // On whole pixels, since resampling would blur it.
  const Box own =
      Box::of(size).moved({std::floor(centre.x - size.width / 2.0), std::floor(centre.y - size.height / 2.0)});
  const Point off = own.centre() - centre;
  return {own,
          Box::around(part.other.centre() + Point{(part.mirrored ? -off.x : off.x) * scale.x, off.y * scale.y},
                      size.width * scale.x, size.height * scale.y),
          part.mirrored};
}

/// Sums over the fine detail of both.
struct DetailSums {
  double own = 1, other = 1, shared = 0;

  void add(const AlignedDetail& both) {
    const Image<float> a = finer_than(both.query, 1), b = finer_than(both.candidate, 1);
    own += a.square().sum();
    other += b.square().sum();
    shared += (a * b).sum();
  }
  [[nodiscard]] Edits::Detail held() const { return {shared / own, shared / other}; }
};

/// Around the ones of a mask, from 0 to 1. Empty if it has too few to be more than noise.
Box extent_of(const Image<float>& mask) {
  constexpr float kFewestPixels = 12;
  Box box{1, 1, 0, 0};
  if (mask.sum() < kFewestPixels) return {};
  for (int y = 0; y < mask.rows(); ++y) {
    for (int x = 0; x < mask.cols(); ++x) {
      if (mask(y, x) > 0)
        box = hull(box, Box{1.0 * x, 1.0 * y, x + 1.0, y + 1.0}.stretched(1.0 / mask.cols(), 1.0 / mask.rows()));
    }
  }
  return box;
}

std::string place_name(Point place) {
  const auto third = [](double share) { return std::clamp(static_cast<int>(3 * share), 0, 2); };
  constexpr std::array kNames{"top left", "top",         "top right", "left",        "middle",
                              "right",    "bottom left", "bottom",    "bottom right"};
  return kNames[3 * third(place.y) + third(place.x)];
}

/// A watermark adds edges that stay. A blurred patch takes them away, but leaves the brightness as it was.
Edits::Mark::Side marked_side(const Image<float>& own, const Image<float>& other, const Image<float>& mask) {
  constexpr double kMoreEdges = 1.5, kLeastChange = 8, kLargestShare = 0.15, kCoarseSigma = 5;
  const double own_edges = (finer_than(own, 2).square() * mask).sum(),
               other_edges = (finer_than(other, 2).square() * mask).sum();
  const double change = (image::blurred(own - other, kCoarseSigma).abs() * mask).sum() / mask.sum();
  if (change < kLeastChange || mask.mean() > kLargestShare) return Edits::Mark::Side::kUnknown;
  if (own_edges > kMoreEdges * other_edges) return Edits::Mark::Side::kOwn;
  return other_edges > kMoreEdges * own_edges ? Edits::Mark::Side::kOther : Edits::Mark::Side::kUnknown;
}

/// Where two aligned frames differ, and the frames themselves, all at one size.
struct Mismatch {
  Seconds time{};
  Image<float> mask, own, other;
};

Mismatch mismatch_of(Seconds time, const AlignedDetail& both, Size size) {
  constexpr Eigen::Index kRim = 4;
  const auto sized = [&](const Image<float>& picture) -> Image<float> {
    return image::resampled(picture.max(0).min(255).cast<uint8_t>(), size).cast<float>();
  };
  const Image<float> least =
      detail_difference(both.query, both.candidate).min(detail_difference(both.candidate, both.query));
  Image<float> mask = (sized(255 * (least > kNoticeableDifference).cast<float>()) > 100).cast<float>();
  for (auto side : {mask.topRows(kRim), mask.bottomRows(kRim)}) side = 0;
  for (auto side : {mask.leftCols(kRim), mask.rightCols(kRim)}) side = 0;
  return {time, std::move(mask), sized(both.query), sized(both.candidate)};
}

void judge_mismatches(std::vector<Mismatch>& mismatches, Edits& edits) {
  constexpr double kSubtitlesFrom = 0.68, kSpread = 4;  // the second is in pixels
  constexpr float kThroughout = 0.6F, kNear = 0.02F, kLeastShareInFoot = 0.6F, kLeastOfFoot = 0.01F;
  const auto count = static_cast<float>(mismatches.size());
  Image<float> often = 0 * mismatches[0].mask, own = often, other = often;
  int subtitled = 0;
  for (Mismatch& one : mismatches) {
    const auto low = static_cast<Eigen::Index>(kSubtitlesFrom * one.mask.rows());
    auto foot = one.mask.bottomRows(one.mask.rows() - low);
    // Coarse coding leaves its marks all over.
    const bool only_there = foot.sum() >= kLeastShareInFoot * one.mask.sum() && foot.mean() >= kLeastOfFoot;
    if (const Box line = extent_of(foot); count > 1 && only_there && line.left < 0.45 && line.right > 0.55) {
      ++subtitled;
      edits.differing.push_back(one.time);
      foot = 0;
    }
    often += (image::blurred(one.mask, kSpread) > kNear).cast<float>() / count;
    own += one.own / count;
    other += one.other / count;
  }
  edits.subtitles = subtitled > 1;
  const Image<float> mark = (often >= kThroughout).cast<float>();
  const Image<float> clear = (image::blurred(mark, 2 * kSpread) < kNear).cast<float>();
  bool marked = false;
  for (const Mismatch& one : mismatches) {
    marked = marked || !extent_of(one.mask * mark).empty();
    if (!extent_of(one.mask * clear).empty()) edits.differing.push_back(one.time);
  }
  if (marked) edits.mark = {marked_side(own, other, mark), place_name(extent_of(mark).centre())};
}

}  // namespace

Edits find_edits(std::span<const FrameComparison> moments, const SharedPart& part) {
  constexpr double kComparedArea = 480 * 300, kMeasuredSide = 320;
  const Size size = at_most(part.own.size(), std::min(kComparedArea, part.other.area()));
  const double growth = std::sqrt(part.other.area() / part.own.area());
  const SharedPart middle = middle_of(part, kMeasuredSide / std::max(1.0, growth));
  Edits edits;
  DetailSums at_own_size, at_other_size;
  std::vector<Mismatch> mismatches;
  size_t recoloured = 0;
  for (const FrameComparison& moment : moments) {
    const Frame& other = most_alike(moment, part);
    recoloured += is_recoloured(moment.own, other, part) ? 1 : 0;
    if (const std::optional<AlignedDetail> both = aligned(moment.own, other, middle, middle.own.size()))
      at_own_size.add(*both);
    if (const std::optional<AlignedDetail> both = aligned(moment.own, other, middle, scaled(middle.own.size(), growth)))
      at_other_size.add(*both);
    if (const std::optional<AlignedDetail> both = aligned(moment.own, other, part, size)) {
      mismatches.push_back(mismatch_of(moment.own.time, *both, size));
    } else {
      edits.differing.push_back(moment.own.time);
    }
  }
  if (!mismatches.empty()) judge_mismatches(mismatches, edits);
  std::ranges::sort(edits.differing);
  edits.differing.erase(std::ranges::unique(edits.differing).begin(), edits.differing.end());
  edits.recoloured = 2 * recoloured > moments.size();
  edits.at_smaller_size = (growth > 1 ? at_own_size : at_other_size).held();
  edits.at_larger_size = (growth > 1 ? at_other_size : at_own_size).held();
  return edits;
}

}  // namespace saccade::match
