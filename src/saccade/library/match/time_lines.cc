#include "saccade/library/match/time_lines.h"

#include "saccade/library/match/segment.h"

namespace saccade::match {
namespace {

constexpr Seconds kTick = 1s / 48.0;

struct RatedLine {
  TimeLine line;
  float merit = 0;
};

/// The similarities of a window's frames to a stretch of the candidate's.
class SimilarityGrid {
 public:
  SimilarityGrid(Overlay& overlay, const View& query, TimeSpan window, const View& candidate, TimeSpan stretch)
      : thumbnails_(candidate.thumbnails),
        window_(window),
        stretch_(stretch),
        first_(thumbnails_.first_from(stretch.start)),
        end_(thumbnails_.first_from(stretch.end)) {
    constexpr Seconds kClosest = 0.05s;
    const int first_seen = query.thumbnails.nearest(window.start), last_seen = query.thumbnails.nearest(window.end);
    Eigen::MatrixXf seen(overlay.query(first_seen).pattern.size(), last_seen - first_seen + 1);
    for (int i = 0; i < seen.cols(); ++i)
      seen.col(i) = overlay.query(first_seen + i).pattern.reshaped<Eigen::RowMajor>();
    for (Seconds time = window.start; time < window.end + kClosest; time += kTick)
      row_at_tick_.push_back(std::min(query.thumbnails.nearest(time), last_seen) - first_seen);
    gains_.resize(seen.cols(), end_ - first_);
    for (int i = first_; i < end_; ++i) {
      overlay.trim_cache();
      const Image<float>& stored = overlay.candidate(i).pattern;
      gains_.col(i - first_) = seen.transpose() * Eigen::Map<const Eigen::VectorXf>(stored.data(), stored.size());
    }
    gains_ = (gains_.array() - 0.8F * kAgreeing).max(0);
  }

  /// Adds the best line at this speed for each few seconds of the stretch.
  void rate_lines(double speed, std::vector<RatedLine>& lines) const {
    const Seconds reach = length(window_) * speed;
    int from = first_;
    RatedLine best;
    Seconds due = stretch_.start;
    for (Seconds start = stretch_.start - reach * 0.8; start < stretch_.end - reach * 0.2; start += 3 * kTick * speed) {
      while (from < end_ && thumbnails_.time(from) < start) ++from;
      float sum = 0, most = 0;
      int count = 0, peak = from;
      const double ticks_a_second = 1s / kTick / speed;
      for (int i = from; i < end_ && thumbnails_.time(i) < start + reach; ++i, ++count) {
        const long tick = std::lrint((thumbnails_.time(i) - start).count() * ticks_a_second);
        const float gain = gains_(row_at_tick_[tick], i - first_);
        sum += gain;
        if (gain > most) std::tie(most, peak) = std::pair(gain, i);
      }
      // A mean, since in a still scene one frame more or less would outweigh all else.
      const float merit = count > 0 ? sum / count * (common_length({start, start + reach}, stretch_) / reach) : 0;
      if (merit > best.merit)
        best = {{window_.start + (thumbnails_.time(peak) - start) / speed, thumbnails_.time(peak), speed}, merit};
      if (start < due) continue;
      if (best.merit > 0) lines.push_back(std::exchange(best, {}));
      due = start + 2s;
    }
    if (best.merit > 0) lines.push_back(best);
  }

  [[nodiscard]] bool hopeless() const { return gains_.size() == 0 || gains_.maxCoeff() < 0.2F * kAgreeing; }

 private:
  const ThumbnailSequence& thumbnails_;
  TimeSpan window_, stretch_;
  int first_, end_;
  std::vector<int> row_at_tick_;
  Eigen::MatrixXf gains_;
};

}  // namespace

std::vector<TimeLine> find_time_lines(Overlay& overlay, const View& query, TimeSpan window, const View& candidate,
                                      std::span<const TimeSpan> stretches, double max_speed) {
  constexpr double kSpeedStep = 1.0378;  // its sixth power is 1.25
  // A line along only a frame or two of the candidate would fit anywhere.
  constexpr double kSlightlySlower = 0.75;
  constexpr Seconds kShortestReach = 1.4s;
  constexpr size_t kMostLines = 3;
  constexpr float kLeastShareOfBest = 0.6F;
  const int steps = static_cast<int>(std::log(max_speed) / std::log(kSpeedStep));
  std::vector<RatedLine> rated;
  for (const TimeSpan stretch : stretches) {
    const SimilarityGrid grid(overlay, query, window, candidate, stretch);
    for (int step = -steps; step <= steps && !grid.hopeless(); ++step) {
      const double speed = std::pow(kSpeedStep, step);
      if (speed > kSlightlySlower || length(window) * speed >= kShortestReach) grid.rate_lines(speed, rated);
    }
  }
  std::ranges::stable_sort(rated, std::greater(), &RatedLine::merit);

  std::vector<TimeLine> lines;
  const Seconds middle = (window.start + window.end) / 2;
  bool has_same_speed = false;
  for (const auto& [line, merit] : rated) {
    if (merit < kLeastShareOfBest * rated.front().merit) break;
    const bool elsewhere = std::ranges::all_of(lines, [&](const TimeLine& other) {
      return std::chrono::abs(other.in_candidate(middle) - line.in_candidate(middle)) > 1.5s;
    });
    if ((line.speed == 1 && !has_same_speed) || (elsewhere && lines.size() < kMostLines)) {
      lines.push_back(line);
      has_same_speed = has_same_speed || line.speed == 1;
    }
  }
  return lines;
}

}  // namespace saccade::match
