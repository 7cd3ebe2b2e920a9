#pragma once

#include <memory>

#include "saccade/control.h"
#include "saccade/site.h"

// Tracks and counts the boxes of your own detector. Each object is for one thread at a time, and a call that throws
// InvalidArgument leaves it as it was.
namespace saccade {

/// In pixels.
struct BoundingBox {
  double left = 0, top = 0, right = 0, bottom = 0;
};

struct DetectedObject {
  BoundingBox box;  ///< One without area is ignored.
  double score = 1;
  int class_id = 0;
  /// Optional. By it a track of a person is kept from passing to a vehicle. Any other change of class is allowed.
  std::string class_name;
};

struct TrackedObject {
  std::int64_t track = 0;  ///< From 1.
  std::chrono::duration<double> time{};
  BoundingBox box;
  double score = 1;
  int class_id = 0;  ///< The one that its views so far speak for.
  std::string class_name;
  std::optional<std::size_t> detection;  ///< Which of this frame's, if they were yours.
  bool estimated = false;                ///< No detector saw this frame, so the box is carried on from earlier ones.
};

/// What a tracker has made of one frame.
struct TrackedFrame {
  std::chrono::duration<double> time{};  ///< From the first frame.
  std::vector<TrackedObject> objects;
  /// It takes a few frames to confirm a track. This is where the new ones were in those, in order of time.
  std::vector<TrackedObject> earlier;
  /// The tracks that will not be seen again. Leave it unset for a tracker that does not tell: a track then ends when
  /// it has been missing for 2.5 s.
  std::optional<std::vector<std::int64_t>> ended;
};

struct TrackerSettings {
  int width = 0, height = 0;  ///< Of the frames.
  double frames_per_second = 0;
  double confidence = 0.35;  ///< It takes a few scores this high to start a track. Weaker ones carry it on.
};

/// Links detections into tracks, at any frame rate, uneven ones too.
class Tracker {
 public:
  explicit Tracker(const TrackerSettings& settings);
  Tracker(Tracker&&) noexcept;
  Tracker& operator=(Tracker&&) noexcept;
  ~Tracker();

  /// For each frame that the detector saw, even if it found nothing. `time` is by any clock, and must rise by no more
  /// than a day at once. Without it, the frame is taken to be the next at the settings' rate.
  TrackedFrame update(const std::vector<DetectedObject>& detections,
                      std::optional<std::chrono::duration<double>> time = {});

 private:
  class State;
  std::unique_ptr<State> state_;
};

/// Turns the tracks of a Tracker, or of any other, into crossings, visits and speeds.
class TrackCounter {
 public:
  TrackCounter(const CountingSite& site, int width, int height);
  TrackCounter(TrackCounter&&) noexcept;
  TrackCounter& operator=(TrackCounter&&) noexcept;
  ~TrackCounter();

  /// For each frame, in order of time. The times of its `objects` are taken to be its own.
  std::vector<SiteEvent> update(const TrackedFrame& frame);
  /// Ends every track, which counts those that had only just crossed.
  std::vector<SiteEvent> finish();
  /// So far, in the site's order.
  [[nodiscard]] std::vector<LineTotal> lines() const;

 private:
  class State;
  std::unique_ptr<State> state_;
};

}  // namespace saccade
