#include "saccade/counting/timeline.h"

#include <algorithm>

namespace saccade::counting {

void Timeline::Bin::add(const Bin& other) {
  watched += other.watched;
  side_seconds += other.side_seconds;
  rate_seconds += other.rate_seconds;
  gflops += other.gflops;
  decoding += other.decoding;
  analysis += other.analysis;
  analysed_frames += other.analysed_frames;
  most_objects = std::max(most_objects, other.most_objects);
  for (size_t gate = 0; gate < other.arrivals.size(); ++gate) arrivals[gate] += other.arrivals[gate];
}

std::optional<Timeline::Bin> Timeline::add(const FrameResult& result) {
  const Seconds now = result.frame ? result.frame->time : end_;
  if (in_use_.shorter_side > 0) {
    const Seconds span = now - since_;
    second_.add({.watched = span,
                 .side_seconds = in_use_.shorter_side * span.count(),
                 .rate_seconds = in_use_.frames_per_second * span.count()});
    auto share = std::ranges::find(shares_, in_use_, [](const auto& entry) { return entry.first; });
    if (share == shares_.end()) share = shares_.insert(share, {in_use_, 0s});
    share->second += span;
  }
  std::optional<Bin> closed;
  if (const Seconds start(std::floor(now.count() + 1e-3)); result.frame && start > second_.start) {
    closed = close_second();
    second_ = {start};
  }
  const size_t objects = std::ranges::count(result.tracks.observations, result.tracks.at.frame,
                                            [](const auto& seen) { return seen.at.frame; });
  second_.add({.gflops = result.gflops, .analysed_frames = result.analysed ? 1 : 0, .most_objects = objects});
  for (const events::Event& event : result.events) {
    const bool counts = gates_ > 0 ? event.is_arrival() : event.kind == events::Event::Kind::kObject;
    if (counts) ++bin_at(std::clamp<Seconds>(event.time, 0s, second_.start)).arrivals[event.gate];
  }
  if (!result.frame) return close_second();
  in_use_ = result.configuration;
  since_ = now;
  end_ = now + result.frame->duration;
  return closed;
}

Timeline::Bin Timeline::close_second() {
  peak_gflops_ = std::max(peak_gflops_, second_.gflops);
  bin_at(second_.start).add(second_);
  return second_;
}

Timeline::Bin& Timeline::bin_at(Seconds time) {
  constexpr size_t kMostBins = 600;
  for (; time >= kMostBins * width_; width_ *= 2) {
    std::vector<Bin> merged;
    for (size_t i = 0; i < bins_.size(); ++i) {
      if (i % 2 == 0) merged.push_back(bins_[i]);
      if (i % 2 == 1) merged.back().add(bins_[i]);
    }
    bins_ = std::move(merged);
  }
  const auto index = static_cast<size_t>(time / width_);
  while (bins_.size() <= index) {
    bins_.push_back({.start = bins_.size() * width_, .arrivals = std::vector<int64_t>(std::max<size_t>(gates_, 1))});
  }
  return bins_[index];
}

std::vector<std::pair<sampling::Configuration, Seconds>> Timeline::shares() const {
  auto ranked = shares_;
  std::ranges::stable_sort(ranked, std::greater(), [](const auto& entry) { return entry.second; });
  return ranked;
}

}  // namespace saccade::counting
