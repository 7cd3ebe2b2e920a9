#include "saccade/match/compare.h"

#include "saccade/match/evidence.h"
#include "saccade/match/rules.h"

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

}  // namespace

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
