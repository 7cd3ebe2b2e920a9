#pragma once

#include "saccade/library/match/evidence.h"
#include "saccade/library/match/segment.h"
#include "saccade/library/match/time_lines.h"

namespace saccade::match {

/// A segment that was grown along a time line, with the evidence for it.
struct SegmentHypothesis {
  Segment segment;  ///< Without frames, if none agreed.
  std::vector<ThumbnailPair> pairs;
  Motion motion;
  float similarity = 0;  ///< The mean of its frames'.
  bool bare = true;      ///< None of its frames shows more than a logo would.
};

/// Grows it both ways from the line's moment, within `bounds` of the query, for as long as the frames and their motion
/// agree. It keeps in step where the speed is slightly off, and passes through blank frames and brief differences.
SegmentHypothesis grow_segment(Overlay& overlay, const View& query, const View& candidate, const TimeLine& line,
                               TimeSpan bounds, const EvidenceOptions& options);

}  // namespace saccade::match
