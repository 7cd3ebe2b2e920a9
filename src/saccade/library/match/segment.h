#pragma once

#include "saccade/library/match/evidence_options.h"
#include "saccade/library/match/warp.h"

namespace saccade::match {

struct FramePair {
  Seconds query{}, candidate{};
  float similarity = 0;
};

/// A run of frames that two views share, at one speed.
struct Segment {
  TimeSpan query, candidate;
  std::vector<FramePair> frames;  ///< In order. There is at least one.
  Warp warp;
  double speed = 1;      ///< Seconds of the candidate in a second of the query.
  bool moving = false;   ///< The same things move in both, which shows that they are one recording.
  double explained = 0;  ///< The share of all that moves in either which moves alike in both.
  double opposed = 0;    ///< The share of the motion that is in frames where the two show different things.
  double hidden = 0, hidden_centre = 0;  ///< The shares of the picture and of its middle that differ throughout.
  bool echo = false;                     ///< The candidate has this part of the query in another segment too.
};

inline Seconds length(TimeSpan span) { return span.end - span.start; }
inline Seconds common_length(TimeSpan a, TimeSpan b) {
  return std::max<Seconds>(0s, std::min(a.end, b.end) - std::max(a.start, b.start));
}

/// Two keyframes whose vectors are alike.
struct KeyframeMatch {
  size_t query = 0, candidate = 0;
  float similarity = 0;
};

/// For each of these keyframes of the query, the candidate's best few from `least` on.
std::vector<KeyframeMatch> match_keyframes(const View& query, std::span<const size_t> keyframes, const View& candidate,
                                           float least);

/// For two videos: all that they share, in the query's order.
std::vector<Segment> align_clips(const View& query, const View& candidate, std::span<const KeyframeMatch> matches,
                                 const EvidenceOptions& options);

/// For when one has too few frames to grow a segment: the best pair of them. The other is `searched` for it.
enum class Side { kQuery, kCandidate };
std::optional<Segment> align_frame(const View& query, const View& candidate, std::span<const KeyframeMatch> matches,
                                   Side searched, const EvidenceOptions& options);

}  // namespace saccade::match
