#include "saccade/library/match/compare.h"

#include "saccade/library/match/evidence.h"
#include "saccade/library/match/rules.h"
#include "saccade/library/match/time_lines.h"

namespace saccade::match {
namespace {

constexpr double kDuplicateCover = 0.9;
constexpr Seconds kShortestClip = 1.2s;

/// Whether it could not be a second take, or a detail.
bool proves_identity(const Segment& segment, const View& query, const View& candidate, const EvidenceOptions& options) {
  constexpr double kLeastArea = 0.5, kMostHidden = 0.33;
  if (segment.warp.shared_area() < kLeastArea || segment.hidden > kMostHidden || segment.opposed > 1 - kDuplicateCover)
    return false;
  return query.is_picture() && candidate.is_picture() ? is_same_picture(query, candidate, segment.warp, options)
                                                      : segment.moving;
}

Comparison measure(std::vector<Segment> segments, const View& query, const View& candidate) {
  const Mapping mapping{segments, query.duration, candidate.duration};
  return {segments, mixer_score(mapping), cover(mapping, Side::kQuery), cover(mapping, Side::kCandidate)};
}

/// Whether the thumbnails between two agreeing pairs show different things. Blank ones agree with nothing either.
bool differs_between(Overlay& overlay, const View& query, const View& candidate, FramePair from, FramePair to) {
  constexpr int kMostByChance = 2;  // a cut or a flash may fall between the two sides' samples
  int differing = 0;
  for (int index = candidate.thumbnails.nearest(from.candidate) + 1; index < candidate.thumbnails.nearest(to.candidate);
       ++index) {
    overlay.trim_cache();
    const double share = (candidate.thumbnails.time(index) - from.candidate) / (to.candidate - from.candidate);
    const int seen = query.thumbnails.nearest(from.query + share * (to.query - from.query));
    const bool alike =
        overlay.similarity({seen, index}) >= kAgreeing || both_faint(overlay.query(seen), overlay.candidate(index));
    differing += alike ? 0 : 1;
  }
  return differing > kMostByChance;
}

}  // namespace

std::vector<TimeSpan> unshared_spans(const View& query, const View& candidate, std::span<const Segment> segments) {
  constexpr Seconds kShortest = 1s;  // three stored thumbnails
  std::vector<TimeSpan> spans;
  Seconds reached = 0s;
  for (const Segment& segment : segments) {
    if (segment.echo) continue;
    if (segment.query.start - reached >= kShortest) spans.push_back({reached, segment.query.start});
    reached = std::max(reached, segment.query.end);
    Overlay overlay(query, candidate, segment.warp);
    for (size_t i = 1; i < segment.frames.size() && overlay.usable(); ++i) {
      const FramePair from = segment.frames[i - 1], to = segment.frames[i];
      if (to.query - from.query >= kShortest && differs_between(overlay, query, candidate, from, to))
        spans.push_back({from.query, to.query});
    }
  }
  if (query.duration - reached >= kShortest) spans.push_back({reached, query.duration});
  return spans;
}

const Segment& Comparison::longest() const {
  return *std::ranges::max_element(segments, {},
                                   [](const Segment& segment) { return segment.echo ? -1s : length(segment.query); });
}

std::optional<Comparison> compare(const View& query, const View& candidate, std::span<const KeyframeMatch> matches,
                                  bool skimmed, const EvidenceOptions& options) {
  const bool single_frame = skimmed || std::min(query.duration, candidate.duration) < kShortestClip ||
                            query.is_picture() || candidate.is_picture();
  std::vector<Segment> segments;
  if (!single_frame) {
    segments = align_clips(query, candidate, matches, options);
  } else {
    const Side searched = skimmed || candidate.duration < query.duration ? Side::kQuery : Side::kCandidate;
    if (auto segment = align_frame(query, candidate, matches, searched, options))
      segments.push_back(std::move(*segment));
  }
  if (segments.empty()) return std::nullopt;

  Comparison result = measure(std::move(segments), query, candidate);
  for (const Rule& rule : rules()) {
    if (!rule.applies({result.segments, query.duration, candidate.duration})) continue;
    result.flags.emplace_back(rule.name);
    result.misleading = result.misleading || rule.misleading;
  }
  const Segment& longest = result.longest();
  result.duplicate = result.flags.empty() && !skimmed && proves_identity(longest, query, candidate, options) &&
                     std::min(result.query_cover, result.candidate_cover) >= kDuplicateCover;
  if (!single_frame && !longest.moving) result.flags.emplace_back("still");
  if (longest.warp.mirrored()) result.flags.emplace_back("mirrored");
  if (longest.warp.shared_area() < 0.85) result.flags.emplace_back("cropped");
  return result;
}

bool is_same_picture(const View& query, const View& candidate, const Warp& warp, const EvidenceOptions& options) {
  constexpr float kSameDetail = 0.6F, kMostDiffering = 0.01F, kLeastSimilarity = 0.85F;
  Overlay overlay(query, candidate, warp);
  if (!overlay.usable()) return false;
  const GridImage &seen = overlay.query(0), &stored = overlay.candidate(0);
  return similarity(seen, stored) >= kLeastSimilarity &&
         differing_centre(seen, stored, kSameDetail, options) <= kMostDiffering;
}

std::optional<Comparison> compare_scenes(const View& query, const View& candidate, std::vector<KeyframeMatch> matches,
                                         float alike) {
  constexpr double kLeastShare = 0.3, kScoreWhenAlike = 0.75;

  matches.erase(std::ranges::unique(matches, {}, &KeyframeMatch::query).begin(), matches.end());
  if (matches.empty() || matches.size() < kLeastShare * query.keyframes.size()) return std::nullopt;
  Segment segment;
  float similarity = 0;
  for (const KeyframeMatch& match : matches) {
    segment.frames.push_back(
        {query.keyframes[match.query].time, candidate.keyframes[match.candidate].time, match.similarity});
    similarity += match.similarity / matches.size();
  }
  const auto [first, last] = std::ranges::minmax(segment.frames, {}, &FramePair::candidate);
  segment.query = {segment.frames.front().query, segment.frames.back().query};
  segment.candidate = {first.candidate, last.candidate};
  Comparison result = measure({segment}, query, candidate);
  // Below any good copy, whatever the descriptor's scale.
  result.similarity = kScoreWhenAlike + 0.1 * (similarity - alike) / (1 - alike);
  result.query_cover = 1.0 * matches.size() / query.keyframes.size();
  result.flags.emplace_back("scene");
  return result;
}

}  // namespace saccade::match
