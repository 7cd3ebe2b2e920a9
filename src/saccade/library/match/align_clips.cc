#include <numeric>

#include "saccade/library/match/follow.h"

namespace saccade::match {
namespace {

constexpr Seconds kWindow = 6s, kWindowStep = 4s;

/// Goes through the query a few seconds at a time. Where keyframes lead to the candidate, it fits the pictures, then
/// the times, and follows the two from there.
class ClipAligner {
 public:
  ClipAligner(const View& query, const View& candidate, std::span<const Lead> leads)
      : query_(query), candidate_(candidate), leads_(leads) {}

  std::vector<Piece> run() {
    Seconds step = kWindowStep;
    for (Seconds cursor = 0s; cursor == 0s || cursor < query_.duration - 1.5s;) {
      const Seconds end = std::min(cursor + kWindow, query_.duration);
      same_scene_ = false;
      if (align({std::max(free_from_, end - kWindow), end})) {
        cursor = std::max<Seconds>(free_from_, cursor + 0.5s);
        step = kWindowStep;
        continue;
      }
      if (end == query_.duration) break;
      // Another recording of the same scene leads everywhere, and would be searched through for every window.
      cursor += same_scene_ ? step : kWindowStep;
      if (same_scene_) step = std::min(2 * step, std::max(kWindowStep, query_.duration / 6));
    }
    return std::move(pieces_);
  }

 private:
  [[nodiscard]] std::vector<Lead> leads_in(TimeSpan window) const {
    const auto time_of = [&](const Lead& lead) { return query_.keyframes[lead.query].time; };
    // A keyframe stands for some seconds around it.
    std::vector<Lead> found(std::ranges::lower_bound(leads_, std::max(free_from_, window.start - 1s), {}, time_of),
                            std::ranges::upper_bound(leads_, window.end + 1s, {}, time_of));
    std::ranges::stable_sort(found, std::greater(), &Lead::similarity);
    return found;
  }

  [[nodiscard]] std::vector<Warp> warps_from(std::span<const Lead> leads) const {
    constexpr size_t kMostTries = 4;
    constexpr float kPromising = 0.45F, kSure = 0.85F;
    constexpr double kSame = 0.015, kNearlyPlain = 0.2, kOnlyShifted = 0.08;
    Fit best;
    for (const Lead& lead : leads.first(std::min(leads.size(), kMostTries))) {
      const Fit fit =
          fit_keyframes(query_, query_.keyframes[lead.query], candidate_, candidate_.keyframes[lead.candidate]);
      if (fit.similarity > best.similarity) best = fit;
      if (best.similarity >= kSure) break;
    }
    if (best.similarity < kPromising) return {};
    // The two keyframes are not of one instant, so their warp has some of the camera's motion in it.
    const Warp usual = pieces_.empty() ? Warp::zoom(1, best.warp.mirrored()) : pieces_.back().warp;
    const double apart = distance(usual, best.warp);
    if (apart < kSame) return {usual};
    const Warp unshifted{usual.origin, best.warp.across, best.warp.down};
    return apart < kNearlyPlain || distance(usual, unshifted) < kOnlyShifted ? std::vector{usual, best.warp}
                                                                             : std::vector{best.warp};
  }

  /// Around each of the candidate's keyframes that is nearly as alike as the best.
  [[nodiscard]] std::vector<TimeSpan> stretches_for(std::span<const Lead> leads) const {
    constexpr float kNearly = 0.7F;
    constexpr Seconds kAround = 2 * kWindow;
    const std::vector<float>& wanted = query_.keyframes[leads[0].query].vector;
    std::vector<TimeSpan> stretches;
    for (size_t i = 0; i < candidate_.keyframes.size(); ++i) {
      const Keyframe& stored = candidate_.keyframes[i];
      if (std::transform_reduce(wanted.begin(), wanted.end(), stored.vector.begin(), 0.F) <
              kNearly * leads[0].similarity &&
          std::ranges::find(leads, i, &Lead::candidate) == leads.end())
        continue;
      const TimeSpan around{std::max<Seconds>(0s, stored.time - kAround),
                            std::min(candidate_.duration, stored.time + kAround)};
      if (stretches.empty() || around.start > stretches.back().end) stretches.push_back(around);
      stretches.back().end = around.end;
    }
    return stretches;
  }

  [[nodiscard]] bool convinces(const Trail& trail) const {
    constexpr float kLeastSimilarity = 0.62F, kLeastWhenStill = 0.72F;
    const Piece& piece = trail.piece;
    const bool whole =
        length(piece.query) >= 0.8 * query_.duration || length(piece.candidate) >= 0.8 * candidate_.duration;
    if (piece.frames.size() < (whole ? 3 : 5)) return false;
    if (piece.moving) return trail.similarity >= kLeastSimilarity;
    return whole && trail.motion.still() && !trail.bare && trail.similarity >= kLeastWhenStill;
  }

  /// The length of a trail, less for each doubt about it. A changed speed must earn its place.
  static double merit(const Trail& trail) {
    const double proof = trail.motion.still() && !trail.piece.moving ? 0.7 : std::max(0.1, trail.motion.agreement());
    return length(trail.piece.query).count() * trail.similarity * proof *
           (std::abs(trail.piece.speed - 1) < 0.01 ? 1.03 : 1);
  }

  [[nodiscard]] std::vector<Trail> trails_under(Overlay overlay, TimeSpan window,
                                                std::span<const TimeSpan> stretches) const {
    if (!overlay.usable()) return {};
    std::vector<TimeLine> lines = find_time_lines(overlay, query_, window, candidate_, stretches);
    // In footage that repeats itself, the plainest line may not be among the best few.
    if (window.start == 0s && !lines.empty()) lines.insert(lines.begin(), TimeLine());
    std::vector<Trail> trails;
    for (const TimeLine& line : lines) {
      Trail trail = follow(overlay, query_, candidate_, line, {free_from_, query_.duration});
      if (!trail.pairs.empty()) trails.push_back(std::move(trail));
    }
    std::ranges::stable_sort(trails, std::greater(), merit);
    return trails;
  }

  static std::vector<ThumbnailPair> spread_over(const Trail& trail, size_t most) {
    std::vector<ThumbnailPair> spread;
    for (size_t i = 0; i < trail.pairs.size(); i += 1 + trail.pairs.size() / most) spread.push_back(trail.pairs[i]);
    return spread;
  }

  /// When the camera pans, a shift in time looks much like a shift of the picture, and only what moves before it tells
  /// them apart. This slides the trail along the candidate, with the warp kept up, and gives the warp that fits best.
  [[nodiscard]] Warp slid_along(const Trail& trail) const {
    constexpr int kFarthest = 12;
    constexpr double kPanning = 0.006;
    Fit best = fit_as_it_is(query_, candidate_, trail.piece.warp, spread_over(trail, 3));
    for (const int direction : {-1, 1}) {
      std::vector<ThumbnailPair> pairs = spread_over(trail, 3);
      Fit fit{trail.piece.warp};
      for (int step = 1; step <= kFarthest; ++step) {
        for (ThumbnailPair& pair : pairs) pair.candidate += direction;
        std::erase_if(pairs, [&](ThumbnailPair pair) {
          return pair.candidate < 0 || pair.candidate >= candidate_.strip.count();
        });
        if (pairs.size() < 2) break;
        fit = refine(query_, candidate_, fit.warp, pairs);
        if (fit.similarity < kAgreeing || distance(fit.warp, trail.piece.warp) < kPanning * (step - 1)) break;
        if (fit.similarity > best.similarity) best = fit;
      }
    }
    return best.warp;
  }

  /// Without what seems to lie over the picture all along the trail. That could hide all that tells two recordings of
  /// one scene apart, so only shared motion counts.
  [[nodiscard]] std::vector<Trail> trails_uncovered(const Trail& trail, TimeSpan window,
                                                    std::span<const TimeSpan> stretches) const {
    constexpr float kLeastCover = 0.04F, kMostCover = 0.55F, kLeastSimilarity = 0.72F;
    Overlay overlay(query_, candidate_, trail.piece.warp);
    overlay.leave_out(find_cover(overlay, trail.pairs));
    if (overlay.cover().mean() < kLeastCover || overlay.cover().mean() > kMostCover) return {};
    std::vector<Trail> trails = trails_under(std::move(overlay), window, stretches);
    std::erase_if(trails, [&](const Trail& found) {
      return !convinces(found) || !found.piece.moving || found.similarity < kLeastSimilarity;
    });
    return trails;
  }

  bool align(TimeSpan window) {
    constexpr double kMoved = 0.012, kClear = 0.85;
    const std::vector<Lead> leads = leads_in(window);
    const std::vector<Warp> warps = warps_from(leads);
    if (warps.empty()) return false;
    const std::vector<TimeSpan> stretches = stretches_for(leads);
    std::vector<Trail> trails;
    const auto try_warp = [&](const Warp& warp) {
      std::vector<Trail> found = trails_under({query_, candidate_, warp}, window, stretches);
      if (!found.empty() && (trails.empty() || merit(found[0]) > merit(trails[0]))) trails = std::move(found);
    };
    for (const Warp& warp : warps) {
      if (trails.empty() || trails[0].similarity < kClear) try_warp(warp);
    }
    if (trails.empty()) return false;
    const auto try_if_moved = [&](const Warp& warp) {
      if (distance(warp, trails[0].piece.warp) > kMoved) try_warp(warp);
    };
    const auto try_refined = [&] {
      try_if_moved(refine(query_, candidate_, trails[0].piece.warp, spread_over(trails[0], 6)).warp);
    };
    try_refined();
    if (!trails[0].piece.moving && trails[0].pairs.size() >= 5) {
      try_if_moved(slid_along(trails[0]));
      try_refined();
    }
    same_scene_ = trails[0].motion.frames >= 12;
    std::vector<Trail> uncovered;
    if (trails[0].similarity < kClear && trails[0].pairs.size() > 1)
      uncovered = trails_uncovered(trails[0], window, stretches);
    std::erase_if(trails, [&](const Trail& trail) { return !convinces(trail); });
    if (!uncovered.empty() && (trails.empty() || merit(uncovered[0]) > merit(trails[0]))) trails = std::move(uncovered);
    if (!trails.empty()) keep(trails);
    return !trails.empty();
  }

  void keep(std::vector<Trail>& trails) {
    constexpr double kAsGood = 0.97;
    const Trail& best = trails[0];
    for (Trail& other : std::span(trails).subspan(1)) {
      other.piece.echo = other.piece.moving && common_length(other.piece.candidate, best.piece.candidate) < 0.5s &&
                         other.motion.agreement() >= kAsGood * best.motion.agreement() &&
                         other.similarity >= kAsGood * best.similarity;
      if (other.piece.echo) pieces_.push_back(std::move(other.piece));
    }
    free_from_ = best.piece.query.end;
    pieces_.push_back(best.piece);
  }

  const View &query_, &candidate_;
  std::span<const Lead> leads_;
  std::vector<Piece> pieces_;
  Seconds free_from_{};  ///< The query is accounted for up to here.
  bool same_scene_ = false;
};

}  // namespace

std::vector<Piece> align_clips(const View& query, const View& candidate, std::span<const Lead> leads) {
  return ClipAligner(query, candidate, leads).run();
}

}  // namespace saccade::match
