#pragma once

#include <string>

#include "saccade/library/match/segment.h"

namespace saccade::match {

/// What two views have in common.
struct Comparison {
  std::vector<Segment> segments;  ///< In the query's order. There is at least one.
  double similarity = 0;          ///< Mixer's score.
  double query_cover = 0, candidate_cover = 0;
  std::vector<std::string> flags;  ///< The names of the rules that apply, and of other things worth knowing.
  bool misleading = false;         ///< By some rule.
  /// Each shows nine tenths of the other, in order, and is provably the same recording or picture.
  bool duplicate = false;

  [[nodiscard]] const Segment& longest() const;
  [[nodiscard]] bool has(std::string_view flag) const { return std::ranges::count(flags, flag) > 0; }
};

/// As copies. A `skimmed` candidate has only a few scattered frames.
std::optional<Comparison> compare(const View& query, const View& candidate, std::span<const KeyframeMatch> matches,
                                  bool skimmed = false, const EvidenceOptions& options = {});

/// The query's stretches of a second or more that the segments do not show: those between them, and those within one
/// where a shot has been replaced. A segment grows past short ones.
std::vector<TimeSpan> unshared_spans(const View& query, const View& candidate, std::span<const Segment> segments);

/// Whether two pictures could not be two takes, once laid over each other.
bool is_same_picture(const View& query, const View& candidate, const Warp& warp, const EvidenceOptions& options);

/// As the same scene, perhaps from elsewhere or at another time: by their keyframes' vectors alone.
std::optional<Comparison> compare_scenes(const View& query, const View& candidate, std::vector<KeyframeMatch> matches,
                                         float alike);

}  // namespace saccade::match
