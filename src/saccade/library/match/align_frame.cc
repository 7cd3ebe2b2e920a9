#include "saccade/library/match/evidence.h"
#include "saccade/library/match/segment.h"

namespace saccade::match {
namespace {

constexpr float kPromisingFrame = 0.4F, kSameFrame = 0.68F, kSameEdges = 0.55F;

/// GridImages through one side's thumbnails for one of the other's.
class FrameSearch {
 public:
  FrameSearch(const View& query, const View& candidate, Side searched)
      : query_(query),
        candidate_(candidate),
        in_query_(searched == Side::kQuery),
        thumbnails_((in_query_ ? query : candidate).thumbnails) {}

  struct Find {
    ThumbnailPair pair;
    Fit fit;
  };

  Find from(const KeyframeMatch& match) {
    const Keyframe &seen = query_.keyframes[match.query], &stored = candidate_.keyframes[match.candidate];
    const Find start{{query_.thumbnails.nearest(seen.time), candidate_.thumbnails.nearest(stored.time)},
                     fit_keyframes(query_, seen, candidate_, stored)};
    if (start.fit.similarity < kPromisingFrame || thumbnails_.count() == 1) return start;
    return better(better(follow_camera(start, -1), follow_camera(start, 1)), sweep(start));
  }

  bool is_another_moment(const Find& find, const EvidenceOptions& options) {
    constexpr Seconds kAround = 12s;
    constexpr int kOthers = 24, kFewest = 6;
    Overlay overlay(query_, candidate_, find.fit.warp);
    const Seconds time = thumbnails_.time(index_of(find.pair));
    const int first = thumbnails_.first_from(time - kAround), end = thumbnails_.first_from(time + kAround);
    const auto aligned = [&](int index) -> const GridImage& {
      return in_query_ ? overlay.query(index) : overlay.candidate(index);
    };
    std::vector<const GridImage*> others;
    for (int index = first; index < end; index += 1 + (end - first) / kOthers) others.push_back(&aligned(index));
    const GridImage& sought = in_query_ ? overlay.candidate(find.pair.candidate) : overlay.query(find.pair.query);
    return others.size() >= kFewest && shows_another_moment(sought, aligned(index_of(find.pair)), others, options);
  }

  /// In a pan, many frames fit after a shift. The one that needs none is the likeliest.
  static Find better(const Find& a, const Find& b) {
    const auto merit = [](const Fit& fit) { return fit.similarity + 0.15 * fit.warp.shared_area(); };
    return merit(b.fit) > merit(a.fit) ? b : a;
  }

 private:
  [[nodiscard]] int index_of(ThumbnailPair pair) const { return in_query_ ? pair.query : pair.candidate; }
  [[nodiscard]] ThumbnailPair moved(ThumbnailPair pair, int index) const {
    (in_query_ ? pair.query : pair.candidate) = index;
    return pair;
  }
  [[nodiscard]] Find refined(ThumbnailPair pair, const Warp& warp) const {
    return {pair, refine(query_, candidate_, warp, {&pair, 1})};
  }

  /// Frame by frame, for as long as that still helps.
  Find follow_camera(Find find, int direction) {
    constexpr int kPatience = 9;
    Find best = find;
    for (int index = index_of(find.pair) + direction; index >= 0 && index < thumbnails_.count(); index += direction) {
      find = refined(moved(find.pair, index), find.fit.warp);
      best = better(best, find);
      if (find.fit.similarity < kPromisingFrame || std::abs(index - index_of(best.pair)) >= kPatience) break;
    }
    return best;
  }

  /// A fixed camera's keyframes are all alike, so the frame may be far from any that led here.
  Find sweep(Find find) {
    constexpr int kStride = 6;
    Overlay overlay(query_, candidate_, find.fit.warp);
    for (int first = 0; first < thumbnails_.count(); first += kStride) {
      overlay.trim_cache();
      if (overlay.similarity(moved(find.pair, first)) < kPromisingFrame) continue;
      for (int index = first; index < std::min(first + kStride, thumbnails_.count()); ++index) {
        const ThumbnailPair pair = moved(find.pair, index);
        find = better(find, {pair, {find.fit.warp, overlay.similarity(pair)}});
      }
    }
    return refined(find.pair, find.fit.warp);
  }

  const View &query_, &candidate_;
  bool in_query_;
  const ThumbnailSequence& thumbnails_;
};

}  // namespace

std::optional<Segment> align_frame(const View& query, const View& candidate, std::span<const KeyframeMatch> matches,
                                   Side searched, const EvidenceOptions& options) {
  constexpr size_t kMostMatches = 3;

  std::vector<KeyframeMatch> best_matches(std::min(matches.size(), kMostMatches));
  std::ranges::partial_sort_copy(matches, best_matches, std::greater(), &KeyframeMatch::similarity,
                                 &KeyframeMatch::similarity);
  FrameSearch search(query, candidate, searched);
  FrameSearch::Find best;
  for (const KeyframeMatch& match : best_matches) best = FrameSearch::better(best, search.from(match));
  if (best.fit.similarity < kSameFrame || search.is_another_moment(best, options)) return std::nullopt;

  Overlay overlay(query, candidate, best.fit.warp);
  const GridImage& seen = overlay.query(best.pair.query);
  if (least_agreement(seen, overlay.candidate(best.pair.candidate)) < kSameEdges) return std::nullopt;
  if (seen.bare() && !(query.is_picture() && candidate.is_picture())) return std::nullopt;
  const FramePair frame{query.thumbnails.time(best.pair.query), candidate.thumbnails.time(best.pair.candidate),
                        best.fit.similarity};
  const Seconds before = std::min(frame.query, frame.candidate);
  const Seconds after = std::min(query.duration - frame.query, candidate.duration - frame.candidate);
  return Segment{.query = {frame.query - before, frame.query + after},
                 .candidate = {frame.candidate - before, frame.candidate + after},
                 .frames = {frame},
                 .warp = best.fit.warp};
}

}  // namespace saccade::match
