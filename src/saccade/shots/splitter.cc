#include "saccade/shots/splitter.h"

#include "saccade/base/error.h"
#include "saccade/shots/frame_digest.h"
#include "saccade/shots/histogram_log.h"
#include "saccade/shots/transition_search.h"

namespace saccade::shots {
namespace {

/// Takes a video's frames in order, and makes shots of them.
class Splitter {
 public:
  Splitter(const SplitOptions& options, const media::VideoInfo& video, int64_t first_frame)
      : options_(options),
        step_(1s / video.header_rate),
        engine_(options.device, options.reading.threads),
        first_frame_(first_frame),
        search_(first_frame, video.header_rate, options.sensitivity, options.transitions),
        log_(3 * options.bins, search_.lag()) {}

  void add(const DigestedRun& run) {
    const image::Histograms histograms{run.shares, size_t{3} * options_.bins};
    std::vector<float> distances;
    if (options_.by_histogram) {
      if (latest_shares_.empty()) latest_shares_.assign(histograms[0], histograms[1]);
      latest_shares_.insert(latest_shares_.end(), run.shares.begin(), run.shares.end());
      distances = engine_.neighbour_distances({latest_shares_, histograms.width});
      latest_shares_.erase(latest_shares_.begin(), latest_shares_.end() - histograms.width);
    }
    for (size_t i = 0; i < run.times.size(); ++i) {
      const int64_t frame = end_frame();
      const size_t candidates = search_.candidates() + steps_.size();
      if (!options_.by_histogram) {
        search_.add(run.signatures[i]);
      } else if (distances[i] > options_.threshold) {
        steps_.push_back(Transition::cut(frame, distances[i]));
      }
      if (search_.candidates() + steps_.size() > candidates) log_.mark();
      if (!options_.middle_keyframe) log_.add(frame, histograms[i]);
      times_.push_back(run.times[i]);
      blank_.push_back(run.signatures[i].blank());
      const Seconds drift = run.times[i] - times_.front() - (frame - first_frame_) * step_;
      steady_ = steady_ && std::chrono::abs(drift) < step_ / 2;
    }
    end_time_ = run.end;
  }

  std::vector<Shot> finish() {
    std::vector<Shot> shots{{.start_frame = first_frame_}};
    for (const Transition& transition : transitions()) {
      shots.back().end_frame = transition.frame;
      shots.push_back({.start_frame = transition.frame,
                       .transition = transition,
                       .transition_span = {time_of(transition.first), time_of(transition.end)}});
    }
    shots.back().end_frame = end_frame();
    for (Shot& shot : shots) {
      shot.span = {time_of(shot.start_frame), time_of(shot.end_frame)};
      shot.keyframe = options_.middle_keyframe ? (shot.start_frame + shot.end_frame) / 2
                                               : log_.medoid(shot.start_frame, shot.end_frame, engine_);
      shot.keyframe_time = time_of(shot.keyframe);
      const auto first = blank_.begin() + (shot.start_frame - first_frame_);
      const int64_t length = shot.end_frame - shot.start_frame;
      shot.blank = 10 * std::count(first, first + length, true) >= 9 * length;
    }
    return shots;
  }

  [[nodiscard]] bool steady() const { return steady_; }

 private:
  [[nodiscard]] int64_t end_frame() const { return first_frame_ + std::ssize(times_); }
  [[nodiscard]] Seconds time_of(int64_t frame) const {
    return frame < end_frame() ? times_[frame - first_frame_] : end_time_;
  }

  std::vector<Transition> transitions() {
    const Length shortest = options_.shortest.value_or(Length{0.2s});
    const auto too_short = [&](int64_t first, int64_t end) {
      constexpr Seconds kRounding = 1.5ms;  // of stamps, by some containers
      return end - first < shortest.frames || time_of(end) - time_of(first) < shortest.time - kRounding;
    };
    std::vector<Transition> found = options_.by_histogram ? steps_ : search_.finish();
    if (options_.shortest) {
      std::erase_if(found, [&](const Transition& one) {
        return too_short(first_frame_, one.frame) || too_short(one.frame, end_frame());
      });
    }
    return strongest(std::move(found), too_short);
  }

  const SplitOptions& options_;
  Seconds step_;
  image::HistogramEngine engine_;
  int64_t first_frame_;
  TransitionSearch search_;
  HistogramLog log_;
  std::vector<float> latest_shares_;
  std::vector<Transition> steps_;  ///< Of the histograms.
  std::vector<Seconds> times_;
  std::vector<bool> blank_;
  Seconds end_time_{};
  bool steady_ = true;
};

}  // namespace

ShotList split(const std::string& location, const SplitOptions& options, const Context& context) {
  const image::HistogramEngine engine(options.device, 1);
  media::ReaderOptions reading = options.reading;
  reading.threads = context.threads;
  reading.stop = context.stop;
  reading.rough = !options.by_histogram;
  media::Scan scan(location, reading);
  const media::VideoInfo& video = scan.info();
  if (video.live && options.range.end == Seconds::max())
    throw UsageError("{}: is live and has no end; give one with --end", video.name);

  std::optional<Splitter> splitter;
  const DigestPlan plan{engine, options.bins, options.by_histogram, [&](const DigestedRun& run) {
                          if (!splitter) splitter.emplace(options, video, run.first_frame);
                          splitter->add(run);
                          context.report(Progress::at("Finding shots", run.end, video.header_duration));
                        }};
  ShotList list{.video = video, .warnings = scan.run({options.range}, [&] { return frame_digest(plan); })};
  if (!splitter) {
    if (context.stopped()) throw Error("{}: interrupted", video.name);
    throw Error("{}: no frame begins between --start and the end", video.name);
  }
  list.shots = splitter->finish();
  if (options.skip_blank) std::erase_if(list.shots, [](const Shot& shot) { return shot.blank; });
  if (list.shots.empty()) throw Error("{}: all of it is blank", video.name);
  list.steady = splitter->steady();
  return list;
}

}  // namespace saccade::shots
