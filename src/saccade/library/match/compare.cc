#include "saccade/library/match/compare.h"

#include "saccade/library/match/evidence.h"
#include "saccade/library/match/rules.h"
#include "saccade/library/match/time_lines.h"

namespace saccade::match {
namespace {

constexpr double kDuplicateCover = 0.9;
constexpr Seconds kShortestClip = 1.2s;

/// Whether it could not be a second take, or a detail.
bool proves_identity(const Piece& piece, const View& query, const View& candidate) {
  constexpr double kLeastArea = 0.5, kMostHidden = 0.33;
  if (piece.warp.shared_area() < kLeastArea || piece.hidden > kMostHidden || piece.opposed > 1 - kDuplicateCover)
    return false;
  return query.is_picture() && candidate.is_picture() ? is_same_picture(query, candidate, piece.warp) : piece.moving;
}

Comparison measure(std::vector<Piece> pieces, const View& query, const View& candidate) {
  const Mapping mapping{pieces, query.duration, candidate.duration};
  return {pieces, mixer_score(mapping), cover(mapping, Side::kQuery), cover(mapping, Side::kCandidate)};
}

/// Whether the thumbnails between two agreeing pairs show different things. Blank ones agree with nothing either.
bool differs_between(Overlay& overlay, const View& query, const View& candidate, FramePair from, FramePair to) {
  constexpr int kMostByChance = 2;  // a cut or a flash may fall between the two sides' samples
  int differing = 0;
  for (int index = candidate.strip.nearest(from.candidate) + 1; index < candidate.strip.nearest(to.candidate);
       ++index) {
    overlay.tidy();
    const double share = (candidate.strip.time(index) - from.candidate) / (to.candidate - from.candidate);
    const int seen = query.strip.nearest(from.query + share * (to.query - from.query));
    const bool alike =
        overlay.similarity({seen, index}) >= kAgreeing || both_faint(overlay.query(seen), overlay.candidate(index));
    differing += alike ? 0 : 1;
  }
  return differing > kMostByChance;
}

}  // namespace

std::vector<TimeSpan> unshared_spans(const View& query, const View& candidate, std::span<const Piece> pieces) {
  constexpr Seconds kShortest = 1s;  // three stored thumbnails
  std::vector<TimeSpan> spans;
  Seconds reached = 0s;
  for (const Piece& piece : pieces) {
    if (piece.echo) continue;
    if (piece.query.start - reached >= kShortest) spans.push_back({reached, piece.query.start});
    reached = std::max(reached, piece.query.end);
    Overlay overlay(query, candidate, piece.warp);
    for (size_t i = 1; i < piece.frames.size() && overlay.usable(); ++i) {
      const FramePair from = piece.frames[i - 1], to = piece.frames[i];
      if (to.query - from.query >= kShortest && differs_between(overlay, query, candidate, from, to))
        spans.push_back({from.query, to.query});
    }
  }
  if (query.duration - reached >= kShortest) spans.push_back({reached, query.duration});
  return spans;
}

const Piece& Comparison::longest() const {
  return *std::ranges::max_element(pieces, {},
                                   [](const Piece& piece) { return piece.echo ? -1s : length(piece.query); });
}

std::optional<Comparison> compare(const View& query, const View& candidate, std::span<const Lead> leads, bool skimmed) {
  const bool single_frame = skimmed || std::min(query.duration, candidate.duration) < kShortestClip ||
                            query.is_picture() || candidate.is_picture();
  std::vector<Piece> pieces;
  if (!single_frame) {
    pieces = align_clips(query, candidate, leads);
  } else if (auto piece =
                 align_frame(query, candidate, leads,
                             skimmed || candidate.duration < query.duration ? Side::kQuery : Side::kCandidate)) {
    pieces.push_back(std::move(*piece));
  }
  if (pieces.empty()) return std::nullopt;

  Comparison result = measure(std::move(pieces), query, candidate);
  for (const Rule& rule : rules()) {
    if (!rule.applies({result.pieces, query.duration, candidate.duration})) continue;
    result.flags.emplace_back(rule.name);
    result.misleading = result.misleading || rule.misleading;
  }
  const Piece& longest = result.longest();
  result.duplicate = result.flags.empty() && !skimmed && proves_identity(longest, query, candidate) &&
                     std::min(result.query_cover, result.candidate_cover) >= kDuplicateCover;
  if (!single_frame && !longest.moving) result.flags.emplace_back("still");
  if (longest.warp.mirrored()) result.flags.emplace_back("mirrored");
  if (longest.warp.shared_area() < 0.85) result.flags.emplace_back("cropped");
  return result;
}

bool is_same_picture(const View& query, const View& candidate, const Warp& warp) {
  constexpr float kSameDetail = 0.6F, kMostDiffering = 0.01F, kLeastSimilarity = 0.85F;
  Overlay overlay(query, candidate, warp);
  if (!overlay.usable()) return false;
  const Look &seen = overlay.query(0), &stored = overlay.candidate(0);
  return similarity(seen, stored) >= kLeastSimilarity && differing_centre(seen, stored, kSameDetail) <= kMostDiffering;
}

std::optional<Comparison> compare_scenes(const View& query, const View& candidate, std::vector<Lead> leads,
                                         float alike) {
  constexpr double kLeastShare = 0.3, kScoreWhenAlike = 0.75;

  leads.erase(std::ranges::unique(leads, {}, &Lead::query).begin(), leads.end());
  if (leads.empty() || leads.size() < kLeastShare * query.keyframes.size()) return std::nullopt;
  Piece piece;
  float similarity = 0;
  for (const Lead& lead : leads) {
    piece.frames.push_back(
        {query.keyframes[lead.query].time, candidate.keyframes[lead.candidate].time, lead.similarity});
    similarity += lead.similarity / leads.size();
  }
  const auto [first, last] = std::ranges::minmax(piece.frames, {}, &FramePair::candidate);
  piece.query = {piece.frames.front().query, piece.frames.back().query};
  piece.candidate = {first.candidate, last.candidate};
  Comparison result = measure({piece}, query, candidate);
  // Below any good copy, whatever the descriptor's scale.
  result.similarity = kScoreWhenAlike + 0.1 * (similarity - alike) / (1 - alike);
  result.query_cover = 1.0 * leads.size() / query.keyframes.size();
  result.flags.emplace_back("scene");
  return result;
}

}  // namespace saccade::match
