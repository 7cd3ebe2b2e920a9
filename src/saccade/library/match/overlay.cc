#include "saccade/library/match/overlay.h"

#include <Eigen/Cholesky>

namespace saccade::match {

GridImage GridImage::of(Image<float> grey, const Image<float>& cover) {
  constexpr double kBand = 1.6, kNeighbourhood = 2.2;
  if (cover.size() > 0) {
    // Filled from around it, so that its edge makes no detail.
    constexpr float kFar = 1e-3F;
    const Image<float> clear = 1 - cover;
    const float mean = (grey * clear).sum() / (clear.sum() + kFar);
    const Image<float> fill =
        (image::blurred(grey * clear, kBand) + kFar * mean) / (image::blurred(clear, kBand) + kFar);
    grey = grey * clear + fill * cover;
  }
  const float contrast = image::deviation(grey);
  Image<float> pattern = grey - image::blurred(grey, kBand);
  const float detail = std::sqrt(pattern.square().mean());
  const float noise = std::max(0.8F, 0.06F * contrast);
  pattern *= (image::blurred(pattern.square(), kNeighbourhood) + noise * noise).rsqrt();
  if (cover.size() > 0) pattern *= 1 - cover;
  pattern /= std::sqrt(pattern.square().sum() + 1e-3F);
  return {std::move(grey), std::move(pattern), contrast, detail};
}

bool GridImage::bare() const {
  std::vector<float> levels(grey.data(), grey.data() + grey.size());
  const auto middle = levels.begin() + levels.size() / 2;
  std::ranges::nth_element(levels, middle);
  return ((grey - *middle).abs() <= 4).count() > 0.75 * grey.size();
}

Overlay::Overlay(const View& query, const View& candidate, const Warp& warp, double detail)
    : query_(&query), candidate_(&candidate), warp_(warp) {
  constexpr double kLeastShare = 0.09, kFewestPixels = 110, kShortestSide = 7, kMostSkew = 0.55;
  const Box shared = warp.overlap();
  const Point across{warp.across.x * query.aspect, warp.across.y}, down{warp.down.x * query.aspect, warp.down.y};
  if (!(warp.shared_area() >= kLeastShare && std::abs(across.y) < kMostSkew * std::abs(across.x) &&
        std::abs(down.x) < kMostSkew * down.y))
    return;
  const Size seen = query.thumbnails.size(), stored = candidate.thumbnails.size();
  const double width = shared.width() * std::min<double>(stored.width, std::abs(warp.across.x) * seen.width);
  const double height = shared.height() * std::min<double>(stored.height, warp.down.y * seen.height);
  if (width * height < kFewestPixels || std::min(width, height) < kShortestSide) return;
  grid_ = scaled({static_cast<int>(std::lround(width)), static_cast<int>(std::lround(height))}, detail);
  const Point step{shared.width() / grid_.width, shared.height() / grid_.height};
  grid_to_candidate_ = {Point{shared.left, shared.top} + step / 2, {step.x, 0}, {0, step.y}};
  if (query.hidden.size() == 0) return;
  constexpr float kPartly = 80;
  cover_ = (on_grid(query.hidden, warp.after(grid_to_candidate_)).grey > kPartly).cast<float>();
  hidden_ = cover_;
}

GridImage Overlay::on_grid(const Image<uint8_t>& picture, const Warp& from_grid) const {
  // In pixels: the blur that every grid image gets, and the variance that a thumbnail has after sampling.
  constexpr double kGridBlur = 0.75, kOwnVariance = 0.3;
  const Warp to_pixels = Warp{{-0.5, -0.5}, {1.0 * picture.cols(), 0}, {0, 1.0 * picture.rows()}}.after(from_grid);
  const auto sigma = [](double step) { return std::sqrt(std::max(0.0, std::pow(kGridBlur * step, 2) - kOwnVariance)); };
  const Image<float> smooth = image::blurred(picture.cast<float>(), sigma(to_pixels.across.x), sigma(to_pixels.down.y));
  Image<float> grey(grid_.height, grid_.width);
  for (int y = 0; y < grid_.height; ++y) {
    Point at = to_pixels({0, 1.0 * y});
    for (int x = 0; x < grid_.width; ++x, at = at + to_pixels.across) grey(y, x) = image::sample(smooth, at.x, at.y);
  }
  return GridImage::of(std::move(grey), cover_);
}

void Overlay::leave_out(Image<float> cover) {
  cover_ = std::move(cover);
  if (hidden_.size() > 0) cover_ = cover_.max(hidden_);
  query_cache_.clear();
  candidate_cache_.clear();
}

const GridImage& Overlay::query(int index) {
  if (!query_cache_.contains(index))
    query_cache_[index] = on_grid(query_->thumbnails.picture(index), warp_.after(grid_to_candidate_));
  return query_cache_[index];
}

const GridImage& Overlay::candidate(int index) {
  if (!candidate_cache_.contains(index))
    candidate_cache_[index] = on_grid(candidate_->thumbnails.picture(index), grid_to_candidate_);
  return candidate_cache_[index];
}

void Overlay::trim_cache() {
  constexpr size_t kMostCached = 1000;
  if (query_cache_.size() > kMostCached) query_cache_.clear();
  if (candidate_cache_.size() > kMostCached) candidate_cache_.clear();
}

Warp Overlay::improved(std::span<const ThumbnailPair> pairs) {
  using Vector = Eigen::Matrix<float, 6, 1>;
  constexpr float kOutlier = 0.6F, kDamping = 0.003F;
  Eigen::Matrix<float, 6, 6> curvature = Eigen::Matrix<float, 6, 6>::Identity() * kDamping * pairs.size() / 4;
  Vector slope = Vector::Zero();
  const Point centre{(grid_.width - 1) / 2.0, (grid_.height - 1) / 2.0};
  for (const ThumbnailPair pair : pairs) {
    const Image<float>& seen = query(pair.query).pattern;
    const Image<float>& stored = candidate(pair.candidate).pattern;
    const Image<float> both = (seen + stored) / 4, error = stored - seen;
    const Image<float> weights =
        (1 + image::blurred(error.square(), 1) * (grid_.area() / (kOutlier * kOutlier))).inverse();
    for (int y = 1; y + 1 < grid_.height; ++y) {
      for (int x = 1; x + 1 < grid_.width; ++x) {
        const float gx = both(y, x + 1) - both(y, x - 1), gy = both(y + 1, x) - both(y - 1, x);
        const float u = x / centre.x - 1, v = y / centre.y - 1;
        const Vector effect{gx, gx * u, gx * v, gy, gy * u, gy * v};
        curvature.noalias() += weights(y, x) * effect * effect.transpose();
        slope += weights(y, x) * error(y, x) * effect;
      }
    }
  }
  const Vector step = curvature.llt().solve(slope);
  const Warp in_grid{{step[0] - step[1] - step[2], step[3] - step[4] - step[5]},
                     {1 + step[1] / centre.x, step[4] / centre.x},
                     {step[2] / centre.y, 1 + step[5] / centre.y}};
  return warp_.after(grid_to_candidate_).after(in_grid).after(grid_to_candidate_.inverse());
}

Fit fit_as_it_is(const View& query, const View& candidate, const Warp& warp, std::span<const ThumbnailPair> pairs) {
  Overlay overlay(query, candidate, warp);
  if (!overlay.usable()) return {warp};
  float sum = 0;
  for (const ThumbnailPair pair : pairs) sum += overlay.similarity(pair);
  return {warp, sum / pairs.size()};
}

Fit refine(const View& query, const View& candidate, const Warp& start, std::span<const ThumbnailPair> pairs) {
  constexpr double kSettled = 0.004;
  Warp warp = start;
  for (const double detail : {0.55, 1.0}) {
    for (int round = 0; round < 3; ++round) {
      Overlay overlay(query, candidate, warp, detail);
      if (!overlay.usable()) break;
      warp = overlay.improved(pairs);
      if (distance(warp, overlay.warp()) < kSettled / detail) break;
    }
  }
  return std::ranges::max({fit_as_it_is(query, candidate, start, pairs), fit_as_it_is(query, candidate, warp, pairs)},
                          {}, &Fit::similarity);
}

Fit fit_keyframes(const View& query, const Keyframe& seen, const View& candidate, const Keyframe& stored) {
  constexpr float kHopeless = 0.25F, kConvincing = 0.75F;
  const std::array<ThumbnailPair, 1> pair{
      {{query.thumbnails.nearest(seen.time), candidate.thumbnails.nearest(stored.time)}}};
  Fit best;
  const auto try_warp = [&](const Warp& warp) {
    best = std::ranges::max(best, fit_as_it_is(query, candidate, warp, pair), {}, &Fit::similarity);
  };
  if (const auto fit = warp_by_landmarks(seen, query.aspect, stored, candidate.aspect)) try_warp(fit->warp);
  for (const double factor : {1.0, 1.2, 1 / 1.2}) {
    if (best.similarity >= kConvincing) break;
    for (const bool mirrored : {false, true}) try_warp(Warp::zoom(factor, mirrored));
  }
  return best.similarity < kHopeless ? best : refine(query, candidate, best.warp, pair);
}

}  // namespace saccade::match
