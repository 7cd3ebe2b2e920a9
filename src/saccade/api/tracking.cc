#include "saccade/tracking.h"

#include <numeric>

#include "saccade/api/controlled_work.h"
#include "saccade/api/conversions.h"
#include "saccade/api/frame_clock.h"
#include "saccade/api/pushed_frames.h"

namespace saccade {
namespace api {

/// Numbers a caller's classes as our labels.
class CallersClasses {
 public:
  /// Takes a DetectedObject or a TrackedObject.
  Detection detection_of(const auto& object) {
    constexpr size_t kMostClasses = 100'000;
    enum Family { kOther, kOnFoot, kOnWheels };
    const auto known = labels_.find({object.class_id, object.class_name});
    if (known != labels_.end()) return {own_box(object.box), object.score, known->second, families_[known->second]};
    if (ids_.size() == kMostClasses) throw UsageError("over the limit of {} classes", kMostClasses);
    labels_[{object.class_id, object.class_name}] = static_cast<int>(ids_.size());
    ids_.push_back(object.class_id);
    legend.classes.push_back(object.class_name);
    families_.push_back(inference::is_pedestrian(object.class_name)  ? kOnFoot
                        : inference::is_road_user(object.class_name) ? kOnWheels
                                                                     : kOther);
    return detection_of(object);
  }
  [[nodiscard]] int id_of(int label) const { return label == kUnknownLabel ? label : ids_[label]; }

  counting::Legend legend;

 private:
  std::map<std::pair<int, std::string>, int> labels_;
  std::vector<int> ids_, families_;
};

namespace {

void check_objects(const auto& objects) {
  constexpr double kFurthest = 1e6;
  for (const auto& object : objects) {
    const auto [left, top, right, bottom] = object.box;
    for (const double edge : {left, top, right, bottom}) {
      if (!(std::abs(edge) <= kFurthest))
        throw UsageError("a box has an edge at {}, which is no place in pixels", edge);
    }
    if (!std::isfinite(object.score)) throw UsageError("a box has the score {}", object.score);
  }
}

}  // namespace
}  // namespace api

class Tracker::State {
 public:
  explicit State(const TrackerSettings& settings)
      : clock_(settings.frames_per_second),
        tracker_(api::checked_size(settings.width, settings.height), settings.confidence) {
    if (!(settings.confidence >= 0 && settings.confidence <= 1))
      throw UsageError("the confidence, {}, is not from 0 to 1", settings.confidence);
  }

  TrackedFrame update(const std::vector<DetectedObject>& objects, std::optional<Seconds> stated) {
    api::check_objects(objects);
    std::vector<size_t> order(objects.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, std::greater(), [&](size_t i) { return objects[i].score; });
    std::vector<Detection> detections;
    std::multimap<Key, size_t> sources;  // the tracker gives back the very boxes that it took
    for (const size_t i : order) {
      if (api::own_box(objects[i].box).empty()) continue;
      detections.push_back(classes_.detection_of(objects[i]));
      sources.emplace(key_of(detections.back()), i);
    }
    const Seconds time = clock_.advance(stated);
    const tracking::TrackUpdate update = tracker_.update({time, clock_.frames() - 1}, detections);

    TrackedFrame frame{.time = time, .ended = update.ended};
    for (const tracking::Observation& seen : update.observations) {
      TrackedObject object = api::public_object(seen, classes_.legend);
      object.class_id = classes_.id_of(seen.label);
      if (seen.at.time < time) {
        frame.earlier.push_back(std::move(object));
      } else if (const auto source = sources.find(key_of(seen)); source != sources.end()) {
        object.detection = sources.extract(source).mapped();
        frame.objects.push_back(std::move(object));
      }
    }
    std::ranges::stable_sort(frame.earlier, {}, &TrackedObject::time);
    return frame;
  }

 private:
  using Key = std::array<double, 5>;
  static Key key_of(const auto& seen) {
    return {seen.box.left, seen.box.top, seen.box.right, seen.box.bottom, seen.score};
  }

  api::FrameClock clock_;
  tracking::Tracker tracker_;
  api::CallersClasses classes_;
};

Tracker::Tracker(const TrackerSettings& settings)
    : state_(with_public_errors([&] { return std::make_unique<State>(settings); })) {}

Tracker::Tracker(Tracker&&) noexcept = default;
Tracker& Tracker::operator=(Tracker&&) noexcept = default;
Tracker::~Tracker() = default;

TrackedFrame Tracker::update(const std::vector<DetectedObject>& detections, std::optional<Seconds> time) {
  return with_public_errors([&] { return state_->update(detections, time); });
}

class TrackCounter::State {
 public:
  State(const events::Site& site, Size frame) : frame_(frame), detector_(site, frame), totals_(site) {
    classes_.legend.site = site;
  }

  std::vector<SiteEvent> update(const TrackedFrame& frame) {
    constexpr Seconds kUntoldMemory = 2.5s;  // as long as our own tracker waits for what moves
    constexpr Seconds kToldMemory = 2min;    // longer than it waits for anything, in case an end was not passed on
    api::check_objects(frame.objects);
    api::check_objects(frame.earlier);
    if (!std::isfinite(frame.time.count()) || (frames_ > 0 && frame.time <= now_))
      throw UsageError("a frame's time, {} s, is not after the last one's, {} s", frame.time.count(), now_.count());
    now_ = frame.time;
    tracking::TrackUpdate update{{now_, frames_++}};
    for (const TrackedObject& object : frame.earlier) {
      if (object.time < now_) see(object, object.time, update);
    }
    for (const TrackedObject& object : frame.objects) see(object, now_, update);
    for (const int64_t id : frame.ended.value_or(std::vector<int64_t>())) {
      if (tracks_.erase(id) > 0) update.ended.push_back(id);
    }
    for (const auto& [id, track] : tracks_) {
      if (now_ - track.seen > (frame.ended ? kToldMemory : kUntoldMemory)) update.ended.push_back(id);
    }
    for (const int64_t id : update.ended) tracks_.erase(id);
    return count(update);
  }

  std::vector<SiteEvent> finish() {
    tracking::TrackUpdate update{{now_, frames_}};
    for (const auto& [id, track] : std::exchange(tracks_, {})) update.ended.push_back(id);
    return count(update);
  }

  [[nodiscard]] std::vector<LineTotal> lines() const { return api::public_lines(totals_, classes_.legend.site); }

 private:
  struct Track {
    Seconds seen = -Seconds::max();
    tracking::ClassVote vote;
  };

  void see(const TrackedObject& object, Seconds time, tracking::TrackUpdate& update) {
    if (api::own_box(object.box).empty()) return;
    Track& track = tracks_[object.track];
    if (time <= track.seen) return;  // a second box with one id
    track.seen = time;
    Detection detection = classes_.detection_of(object);
    constexpr double kLeastWeight = 0.01;  // so that scores of 0 still vote
    detection.score = std::max(detection.score, kLeastWeight);
    track.vote.add(detection, intersection(detection.box, Box::of(frame_).grown(-1)) == detection.box);
    update.observations.push_back(
        {object.track, {time, update.at.frame}, detection.box, detection.score, track.vote.label()});
  }

  std::vector<SiteEvent> count(const tracking::TrackUpdate& update) {
    const std::vector<events::Event> own = detector_.update(update);
    for (const events::Event& event : own) totals_.add(event);
    std::vector<SiteEvent> events;
    api::add_public_events(events, own, classes_.legend);
    for (SiteEvent& event : events) event.class_id = classes_.id_of(event.class_id);
    return events;
  }

  Size frame_;
  events::EventDetector detector_;
  events::Totals totals_;
  api::CallersClasses classes_;
  std::map<int64_t, Track> tracks_;
  Seconds now_{};
  int64_t frames_ = 0;
};

TrackCounter::TrackCounter(const CountingSite& site, int width, int height)
    : state_(with_public_errors(
          [&] { return std::make_unique<State>(api::site_of(site), api::checked_size(width, height)); })) {}

TrackCounter::TrackCounter(TrackCounter&&) noexcept = default;
TrackCounter& TrackCounter::operator=(TrackCounter&&) noexcept = default;
TrackCounter::~TrackCounter() = default;

std::vector<SiteEvent> TrackCounter::update(const TrackedFrame& frame) {
  return with_public_errors([&] { return state_->update(frame); });
}

std::vector<SiteEvent> TrackCounter::finish() { return state_->finish(); }

std::vector<LineTotal> TrackCounter::lines() const { return state_->lines(); }

}  // namespace saccade
