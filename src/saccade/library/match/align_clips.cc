#include <numeric>

#include "saccade/library/match/segment_growing.h"

namespace saccade::match {
namespace {

constexpr Seconds kWindow = 6s, kWindowStep = 4s;

/// Goes through the query a few seconds at a time. Where keyframes lead to the candidate, it fits the pictures, then
/// the times, and grows a segment from there.
class ClipAligner {
 public:
  ClipAligner(const View& query, const View& candidate, std::span<const KeyframeMatch> matches,
              const EvidenceOptions& options)
      : query_(query), candidate_(candidate), matches_(matches), options_(options) {}

  std::vector<Segment> run() {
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
    return std::move(segments_);
  }

 private:
  [[nodiscard]] std::vector<KeyframeMatch> matches_in(TimeSpan window) const {
    const auto time_of = [&](const KeyframeMatch& match) { return query_.keyframes[match.query].time; };
    // A keyframe stands for some seconds around it.
    std::vector<KeyframeMatch> found(
        std::ranges::lower_bound(matches_, std::max(free_from_, window.start - 1s), {}, time_of),
        std::ranges::upper_bound(matches_, window.end + 1s, {}, time_of));
    std::ranges::stable_sort(found, std::greater(), &KeyframeMatch::similarity);
    return found;
  }

  [[nodiscard]] std::vector<Warp> warps_from(std::span<const KeyframeMatch> matches) const {
    constexpr size_t kMostTries = 4;
    constexpr float kPromising = 0.45F, kSure = 0.85F;
    constexpr double kSame = 0.015, kNearlyPlain = 0.2, kOnlyShifted = 0.08;
    Fit best;
    for (const KeyframeMatch& match : matches.first(std::min(matches.size(), kMostTries))) {
      const Fit fit =
          fit_keyframes(query_, query_.keyframes[match.query], candidate_, candidate_.keyframes[match.candidate]);
      if (fit.similarity > best.similarity) best = fit;
      if (best.similarity >= kSure) break;
    }
    if (best.similarity < kPromising) return {};
    // The two keyframes are not of one instant, so their warp has some of the camera's motion in it.
    const Warp usual = segments_.empty() ? Warp::zoom(1, best.warp.mirrored()) : segments_.back().warp;
    const double apart = distance(usual, best.warp);
    if (apart < kSame) return {usual};
    const Warp unshifted{usual.origin, best.warp.across, best.warp.down};
    return apart < kNearlyPlain || distance(usual, unshifted) < kOnlyShifted ? std::vector{usual, best.warp}
                                                                             : std::vector{best.warp};
  }

  /// Around each of the candidate's keyframes that is nearly as alike as the best.
  [[nodiscard]] std::vector<TimeSpan> stretches_for(std::span<const KeyframeMatch> matches) const {
    constexpr float kNearly = 0.7F;
    constexpr Seconds kAround = 2 * kWindow;
    const std::vector<float>& wanted = query_.keyframes[matches[0].query].vector;
    std::vector<TimeSpan> stretches;
    for (size_t i = 0; i < candidate_.keyframes.size(); ++i) {
      const Keyframe& stored = candidate_.keyframes[i];
      if (std::transform_reduce(wanted.begin(), wanted.end(), stored.vector.begin(), 0.F) <
              kNearly * matches[0].similarity &&
          std::ranges::find(matches, i, &KeyframeMatch::candidate) == matches.end())
        continue;
      const TimeSpan around{std::max<Seconds>(0s, stored.time - kAround),
                            std::min(candidate_.duration, stored.time + kAround)};
      if (stretches.empty() || around.start > stretches.back().end) stretches.push_back(around);
      stretches.back().end = around.end;
    }
    return stretches;
  }

  [[nodiscard]] bool is_convincing(const SegmentHypothesis& hypothesis) const {
    constexpr float kLeastSimilarity = 0.62F, kLeastWhenStill = 0.72F;
    const Segment& segment = hypothesis.segment;
    const bool whole =
        length(segment.query) >= 0.8 * query_.duration || length(segment.candidate) >= 0.8 * candidate_.duration;
    if (segment.frames.size() < (whole ? 3 : 5)) return false;
    if (segment.moving) return hypothesis.similarity >= kLeastSimilarity;
    return whole && hypothesis.motion.still(options_) && !hypothesis.bare && hypothesis.similarity >= kLeastWhenStill;
  }

  /// The length of a hypothesis, less for each doubt about it. A changed speed must earn its place.
  [[nodiscard]] double merit(const SegmentHypothesis& hypothesis) const {
    const double proof = hypothesis.motion.still(options_) && !hypothesis.segment.moving
                             ? 0.7
                             : std::max(0.1, hypothesis.motion.agreement());
    return length(hypothesis.segment.query).count() * hypothesis.similarity * proof *
           (std::abs(hypothesis.segment.speed - 1) < 0.01 ? 1.03 : 1);
  }

  [[nodiscard]] std::vector<SegmentHypothesis> hypotheses_under(Overlay overlay, TimeSpan window,
                                                                std::span<const TimeSpan> stretches) const {
    if (!overlay.usable()) return {};
    std::vector<TimeLine> lines = find_time_lines(overlay, query_, window, candidate_, stretches, options_.max_speed);
    // In footage that repeats itself, the plainest line may not be among the best few.
    if (window.start == 0s && !lines.empty()) lines.insert(lines.begin(), TimeLine());
    std::vector<SegmentHypothesis> hypotheses;
    for (const TimeLine& line : lines) {
      SegmentHypothesis hypothesis =
          grow_segment(overlay, query_, candidate_, line, {free_from_, query_.duration}, options_);
      if (!hypothesis.pairs.empty()) hypotheses.push_back(std::move(hypothesis));
    }
    std::ranges::stable_sort(hypotheses, std::greater(),
                             [&](const SegmentHypothesis& hypothesis) { return merit(hypothesis); });
    return hypotheses;
  }

  static std::vector<ThumbnailPair> spread_over(const SegmentHypothesis& hypothesis, size_t most) {
    std::vector<ThumbnailPair> spread;
    for (size_t i = 0; i < hypothesis.pairs.size(); i += 1 + hypothesis.pairs.size() / most)
      spread.push_back(hypothesis.pairs[i]);
    return spread;
  }

  /// When the camera pans, a shift in time looks much like a shift of the picture, and only what moves before it tells
  /// them apart. This slides the hypothesis along the candidate, with the warp kept up, and gives the warp that fits
  /// best.
  [[nodiscard]] Warp slid_along(const SegmentHypothesis& hypothesis) const {
    constexpr int kFarthest = 12;
    constexpr double kPanning = 0.006;
    Fit best = fit_as_it_is(query_, candidate_, hypothesis.segment.warp, spread_over(hypothesis, 3));
    for (const int direction : {-1, 1}) {
      std::vector<ThumbnailPair> pairs = spread_over(hypothesis, 3);
      Fit fit{hypothesis.segment.warp};
      for (int step = 1; step <= kFarthest; ++step) {
        for (ThumbnailPair& pair : pairs) pair.candidate += direction;
        std::erase_if(pairs, [&](ThumbnailPair pair) {
          return pair.candidate < 0 || pair.candidate >= candidate_.thumbnails.count();
        });
        if (pairs.size() < 2) break;
        fit = refine(query_, candidate_, fit.warp, pairs);
        if (fit.similarity < kAgreeing || distance(fit.warp, hypothesis.segment.warp) < kPanning * (step - 1)) break;
        if (fit.similarity > best.similarity) best = fit;
      }
    }
    return best.warp;
  }

  /// Without what seems to lie over the picture all along the hypothesis. That could hide all that tells two recordings
  /// of one scene apart, so only shared motion counts.
  [[nodiscard]] std::vector<SegmentHypothesis> hypotheses_uncovered(const SegmentHypothesis& hypothesis,
                                                                    TimeSpan window,
                                                                    std::span<const TimeSpan> stretches) const {
    constexpr float kLeastCover = 0.04F, kMostCover = 0.55F, kLeastSimilarity = 0.72F;
    Overlay overlay(query_, candidate_, hypothesis.segment.warp);
    overlay.leave_out(find_cover(overlay, hypothesis.pairs, options_));
    if (overlay.cover().mean() < kLeastCover || overlay.cover().mean() > kMostCover) return {};
    std::vector<SegmentHypothesis> hypotheses = hypotheses_under(std::move(overlay), window, stretches);
    std::erase_if(hypotheses, [&](const SegmentHypothesis& found) {
      return !is_convincing(found) || !found.segment.moving || found.similarity < kLeastSimilarity;
    });
    return hypotheses;
  }

  bool align(TimeSpan window) {
    constexpr double kMoved = 0.012, kClear = 0.85;
    const std::vector<KeyframeMatch> matches = matches_in(window);
    const std::vector<Warp> warps = warps_from(matches);
    if (warps.empty()) return false;
    const std::vector<TimeSpan> stretches = stretches_for(matches);
    std::vector<SegmentHypothesis> hypotheses;
    const auto try_warp = [&](const Warp& warp) {
      std::vector<SegmentHypothesis> found = hypotheses_under({query_, candidate_, warp}, window, stretches);
      if (!found.empty() && (hypotheses.empty() || merit(found[0]) > merit(hypotheses[0])))
        hypotheses = std::move(found);
    };
    for (const Warp& warp : warps) {
      if (hypotheses.empty() || hypotheses[0].similarity < kClear) try_warp(warp);
    }
    if (hypotheses.empty()) return false;
    const auto try_if_moved = [&](const Warp& warp) {
      if (distance(warp, hypotheses[0].segment.warp) > kMoved) try_warp(warp);
    };
    const auto try_refined = [&] {
      try_if_moved(refine(query_, candidate_, hypotheses[0].segment.warp, spread_over(hypotheses[0], 6)).warp);
    };
    try_refined();
    if (!hypotheses[0].segment.moving && hypotheses[0].pairs.size() >= 5) {
      try_if_moved(slid_along(hypotheses[0]));
      try_refined();
    }
    same_scene_ = hypotheses[0].motion.frames >= 12;
    std::vector<SegmentHypothesis> uncovered;
    if (hypotheses[0].similarity < kClear && hypotheses[0].pairs.size() > 1)
      uncovered = hypotheses_uncovered(hypotheses[0], window, stretches);
    std::erase_if(hypotheses, [&](const SegmentHypothesis& hypothesis) { return !is_convincing(hypothesis); });
    if (!uncovered.empty() && (hypotheses.empty() || merit(uncovered[0]) > merit(hypotheses[0])))
      hypotheses = std::move(uncovered);
    if (!hypotheses.empty()) keep(hypotheses);
    return !hypotheses.empty();
  }

  void keep(std::vector<SegmentHypothesis>& hypotheses) {
    constexpr double kAsGood = 0.97;
    const SegmentHypothesis& best = hypotheses[0];
    for (SegmentHypothesis& other : std::span(hypotheses).subspan(1)) {
      other.segment.echo = other.segment.moving &&
                           common_length(other.segment.candidate, best.segment.candidate) < 0.5s &&
                           other.motion.agreement() >= kAsGood * best.motion.agreement() &&
                           other.similarity >= kAsGood * best.similarity;
      if (other.segment.echo) segments_.push_back(std::move(other.segment));
    }
    free_from_ = best.segment.query.end;
    segments_.push_back(best.segment);
  }

  const View &query_, &candidate_;
  std::span<const KeyframeMatch> matches_;
  const EvidenceOptions& options_;
  std::vector<Segment> segments_;
  Seconds free_from_{};  ///< The query is accounted for up to here.
  bool same_scene_ = false;
};

}  // namespace

std::vector<Segment> align_clips(const View& query, const View& candidate, std::span<const KeyframeMatch> matches,
                                 const EvidenceOptions& options) {
  return ClipAligner(query, candidate, matches, options).run();
}

}  // namespace saccade::match
