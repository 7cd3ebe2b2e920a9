#include "saccade/library/match/follow.h"

namespace saccade::match {
namespace {

class Walker {
 public:
  Walker(Overlay& overlay, const View& query, const View& candidate, TimeSpan bounds, Trail& trail)
      : overlay_(overlay), query_(query), candidate_(candidate), bounds_(bounds), trail_(trail) {}

  /// Gives the last moment that the two share.
  TimeLine walk(TimeLine line, int from, int direction) {
    constexpr Seconds kLongestDifference = 2s;
    TimeLine reached = line;

    int contradictions = 0;
    std::vector<ThumbnailPair> undecided;  // they count against the piece if it goes on after them
    std::vector<ThumbnailPair> before;
    for (Seconds last_alike = line.candidate;; from += direction * kLeg) {
      overlay_.tidy();
      line = corrected(line, from, direction);
      const std::vector<ThumbnailPair> leg = pairs_on(line, from, direction);
      std::vector<ThumbnailPair> agreeing, passed;
      bool lost = false;
      for (const ThumbnailPair pair : leg) {
        const Seconds time = candidate_.strip.time(pair.candidate);
        const bool agrees = overlay_.similarity(pair) >= kAgreeing;
        const bool blank = both_faint(overlay_.query(pair.query), overlay_.candidate(pair.candidate));

        if (agrees) agreeing.push_back(pair);
        if (agrees || !blank) undecided.push_back(pair);
        if (agrees) std::ranges::copy(std::exchange(undecided, {}), std::back_inserter(passed));
        if (agrees || blank) last_alike = time;
        lost = std::chrono::abs(time - last_alike) > kLongestDifference;
        if (lost) break;
      }
      const Motion motion = compare_motion(overlay_, passed);
      trail_.motion += motion;
      contradictions = motion.contradicts() && !excused(passed, leg.size(), before) ? contradictions + 1 : 0;
      before = std::move(passed);
      if (contradictions == 0 && !agreeing.empty()) reached = keep(agreeing, line);
      if (lost || contradictions > 1) return reached;
      if (leg.size() < kLeg) return undecided.size() <= 1 && contradictions == 0 ? end_of(line, direction) : reached;
    }
  }

 private:
  static constexpr int kLeg = 9;  ///< Of the candidate's frames.

  [[nodiscard]] std::vector<ThumbnailPair> pairs_on(const TimeLine& line, int from, int direction) const {
    constexpr Seconds kSlack = 0.04s;
    std::vector<ThumbnailPair> pairs;
    for (int index = from; pairs.size() < kLeg && index >= 0 && index < candidate_.strip.count(); index += direction) {
      const Seconds time = line.in_query(candidate_.strip.time(index));
      if (direction < 0 ? time < bounds_.start - kSlack : time > bounds_.end) break;
      pairs.push_back({query_.strip.nearest(time), index});
    }
    return pairs;
  }

  /// A last few frames say little of what is background, so they are judged again with some from the leg before.
  bool excused(std::vector<ThumbnailPair> pairs, size_t leg, const std::vector<ThumbnailPair>& before) {
    if (leg > kLeg / 2 || before.size() <= kLeg / 2) return false;
    pairs.insert(pairs.begin(), before.end() - kLeg / 2, before.end());
    return !compare_motion(overlay_, pairs).contradicts();
  }

  TimeLine corrected(const TimeLine& line, int from, int direction) {
    constexpr Seconds kNudge = 0.06s;
    constexpr float kInertia = 0.01F;  // so that it does not wander in a still scene
    TimeLine best = line;
    float most = -1;
    for (const int nudges : {0, -1, 1, -2, 2}) {
      TimeLine tried = line;
      tried.query += nudges * kNudge;
      const std::vector<ThumbnailPair> pairs = pairs_on(tried, from, direction);
      float mean = 0;
      for (const ThumbnailPair pair : pairs) mean += overlay_.similarity(pair) / pairs.size();
      mean -= kInertia * (1.2F - mean) * std::abs(nudges);
      if (nudges == 0 && pairs.size() < kLeg / 2) break;
      if (mean > most) std::tie(most, best) = std::pair(mean, tried);
    }
    return best;
  }

  TimeLine keep(const std::vector<ThumbnailPair>& pairs, const TimeLine& line) {
    for (const ThumbnailPair pair : pairs) {
      const Seconds time = candidate_.strip.time(pair.candidate);
      trail_.pairs.push_back(pair);
      trail_.piece.frames.push_back({line.in_query(time), time, overlay_.similarity(pair)});
      trail_.bare = trail_.bare && overlay_.candidate(pair.candidate).bare();
    }
    return {trail_.piece.frames.back().query, trail_.piece.frames.back().candidate, line.speed};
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
  Trail& trail_;
};

}  // namespace

Trail follow(Overlay& overlay, const View& query, const View& candidate, const TimeLine& line, TimeSpan bounds) {
  Trail trail;
  Walker walker(overlay, query, candidate, bounds, trail);
  const int middle = candidate.strip.nearest(line.candidate);
  const TimeLine last = walker.walk(line, middle, 1), first = walker.walk(line, middle - 1, -1);
  Piece& piece = trail.piece;
  if (piece.frames.empty()) return trail;
  std::ranges::sort(piece.frames, {}, &FramePair::candidate);
  for (const FramePair& frame : piece.frames) trail.similarity += frame.similarity / piece.frames.size();
  piece.query = {first.query, last.query};
  piece.candidate = {first.candidate, last.candidate};
  piece.warp = overlay.warp();
  piece.speed = length(piece.query) > 10s ? length(piece.candidate) / length(piece.query) : line.speed;
  piece.moving = trail.motion.confirms();
  piece.explained = trail.motion.shared / (trail.motion.anywhere + 1);
  piece.opposed = trail.motion.opposed / (trail.motion.anywhere + 1);
  piece.hidden = trail.motion.hidden / trail.motion.frames;
  piece.hidden_centre = trail.motion.hidden_centre / trail.motion.frames;
  return trail;
}

}  // namespace saccade::match
