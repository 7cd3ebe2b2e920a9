#include "saccade/library/match/segment_growing.h"

namespace saccade::match {
namespace {

class SegmentGrower {
 public:
  SegmentGrower(Overlay& overlay, const View& query, const View& candidate, TimeSpan bounds,
                const EvidenceOptions& options, SegmentHypothesis& hypothesis)
      : overlay_(overlay),
        query_(query),
        candidate_(candidate),
        bounds_(bounds),
        options_(options),
        hypothesis_(hypothesis) {}

  /// Gives the last moment that the two share.
  TimeLine grow(TimeLine line, int from, int direction) {
    constexpr Seconds kLongestDifference = 2s;
    TimeLine reached = line;

    int contradictions = 0;
    std::vector<ThumbnailPair> undecided;  // they count against the segment if it goes on after them
    std::vector<ThumbnailPair> before;
    for (Seconds last_alike = line.candidate;; from += direction * kChunk) {
      overlay_.trim_cache();
      line = corrected(line, from, direction);
      const std::vector<ThumbnailPair> chunk = pairs_on(line, from, direction);
      std::vector<ThumbnailPair> agreeing, passed;
      bool lost = false;
      for (const ThumbnailPair pair : chunk) {
        const Seconds time = candidate_.thumbnails.time(pair.candidate);
        const bool agrees = overlay_.similarity(pair) >= kAgreeing;
        const bool blank = both_faint(overlay_.query(pair.query), overlay_.candidate(pair.candidate));

        if (agrees) agreeing.push_back(pair);
        if (agrees || !blank) undecided.push_back(pair);
        if (agrees) std::ranges::copy(std::exchange(undecided, {}), std::back_inserter(passed));
        if (agrees || blank) last_alike = time;
        lost = std::chrono::abs(time - last_alike) > kLongestDifference;
        if (lost) break;
      }
      const Motion motion = compare_motion(overlay_, passed, options_);
      hypothesis_.motion += motion;
      contradictions = motion.contradicts(options_) && !excused(passed, chunk.size(), before) ? contradictions + 1 : 0;
      before = std::move(passed);
      if (contradictions == 0 && !agreeing.empty()) reached = keep(agreeing, line);
      if (lost || contradictions > 1) return reached;
      if (chunk.size() < kChunk)
        return undecided.size() <= 1 && contradictions == 0 ? end_of(line, direction) : reached;
    }
  }

 private:
  static constexpr int kChunk = 9;  ///< Of the candidate's frames.

  [[nodiscard]] std::vector<ThumbnailPair> pairs_on(const TimeLine& line, int from, int direction) const {
    constexpr Seconds kSlack = 0.04s;
    std::vector<ThumbnailPair> pairs;
    for (int index = from; pairs.size() < kChunk && index >= 0 && index < candidate_.thumbnails.count();
         index += direction) {
      const Seconds time = line.in_query(candidate_.thumbnails.time(index));
      if (direction < 0 ? time < bounds_.start - kSlack : time > bounds_.end) break;
      pairs.push_back({query_.thumbnails.nearest(time), index});
    }
    return pairs;
  }

  /// A last few frames say little of what is background, so they are judged again with some from the chunk before.
  bool excused(std::vector<ThumbnailPair> pairs, size_t chunk, const std::vector<ThumbnailPair>& before) {
    if (chunk > kChunk / 2 || before.size() <= kChunk / 2) return false;
    pairs.insert(pairs.begin(), before.end() - kChunk / 2, before.end());
    return !compare_motion(overlay_, pairs, options_).contradicts(options_);
  }

  TimeLine corrected(const TimeLine& line, int from, int direction) {
    constexpr Seconds kNudge = 0.06s;
    constexpr float kInertia = 0.01F;  // so that it does not wander in a still scene
    TimeLine best = line;
    float most = -1;
    for (const int nudges : {0, -1, 1, -2, 2}) {
      TimeLine tried = line;
      tried.query += nudges * kNudge / std::max(1.0, line.speed);
      const std::vector<ThumbnailPair> pairs = pairs_on(tried, from, direction);
      float mean = 0;
      for (const ThumbnailPair pair : pairs) mean += overlay_.similarity(pair) / pairs.size();
      mean -= kInertia * (1.2F - mean) * std::abs(nudges);
      if (nudges == 0 && pairs.size() < kChunk / 2) break;
      if (mean > most) std::tie(most, best) = std::pair(mean, tried);
    }
    return best;
  }

  TimeLine keep(const std::vector<ThumbnailPair>& pairs, const TimeLine& line) {
    for (const ThumbnailPair pair : pairs) {
      const Seconds time = candidate_.thumbnails.time(pair.candidate);
      hypothesis_.pairs.push_back(pair);
      hypothesis_.segment.frames.push_back({line.in_query(time), time, overlay_.similarity(pair)});
      hypothesis_.bare = hypothesis_.bare && overlay_.candidate(pair.candidate).bare();
    }
    return {hypothesis_.segment.frames.back().query, hypothesis_.segment.frames.back().candidate, line.speed};
  }

  /// Where the first of the two videos ends.
  [[nodiscard]] TimeLine end_of(const TimeLine& line, int direction) const {
    const Seconds time = direction < 0 ? std::max(bounds_.start, line.in_query(0s))
                                       : std::min(bounds_.end, line.in_query(candidate_.duration));
    return {time, std::clamp<Seconds>(line.in_candidate(time), 0s, candidate_.duration), line.speed};
  }

  Overlay& overlay_;
  const View &query_, &candidate_;
  TimeSpan bounds_;
  const EvidenceOptions& options_;
  SegmentHypothesis& hypothesis_;
};

}  // namespace

SegmentHypothesis grow_segment(Overlay& overlay, const View& query, const View& candidate, const TimeLine& line,
                               TimeSpan bounds, const EvidenceOptions& options) {
  SegmentHypothesis hypothesis;
  SegmentGrower grower(overlay, query, candidate, bounds, options, hypothesis);
  const int middle = candidate.thumbnails.nearest(line.candidate);
  const TimeLine last = grower.grow(line, middle, 1), first = grower.grow(line, middle - 1, -1);
  Segment& segment = hypothesis.segment;
  if (segment.frames.empty()) return hypothesis;
  std::ranges::sort(segment.frames, {}, &FramePair::candidate);
  for (const FramePair& frame : segment.frames) hypothesis.similarity += frame.similarity / segment.frames.size();
  segment.query = {first.query, last.query};
  segment.candidate = {first.candidate, last.candidate};
  segment.warp = overlay.warp();
  segment.speed = length(segment.query) > 10s ? length(segment.candidate) / length(segment.query) : line.speed;
  segment.moving = hypothesis.motion.confirms(options);
  segment.explained = hypothesis.motion.shared / (hypothesis.motion.anywhere + 1);
  segment.opposed = hypothesis.motion.opposed / (hypothesis.motion.anywhere + 1);
  segment.hidden = hypothesis.motion.hidden / hypothesis.motion.frames;
  segment.hidden_centre = hypothesis.motion.hidden_centre / hypothesis.motion.frames;
  return hypothesis;
}

}  // namespace saccade::match
