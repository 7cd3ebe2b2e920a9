#pragma once

#include <map>
#include <set>
#include <span>
#include <vector>

#include "saccade/counting/events/event_detector.h"
#include "saccade/counting/tracking/tracker.h"

namespace saccade::events {

/// Catches what the detector misses. It follows moving blobs by the same rules as objects, and reports the
/// events, speeds aside, that no detected object accounts for, labelled unknown.
class BlobTracker {
 public:
  BlobTracker(const Site& site, Size frame);

  /// `objects` and `events` are the detector's own results for this frame, for every class, if it was `analysed`.
  std::vector<Event> update(std::span<const Detection> blobs, const tracking::TrackUpdate& objects,
                            std::span<const Event> events, bool analysed);
  std::vector<Event> finish(std::span<const Event> events);

 private:
  struct Blob {
    std::vector<Event> events;
    std::set<tracking::TrackId> companions;  ///< Objects that it overlapped.
    int observations = 0;
    int analysed = 0;   ///< Sightings in frames that the detector saw.
    int as_a_part = 0;  ///< Of those, as a small part of an object, such as a truck's roof.
    Box first_box;
    double travel = 0;  ///< In its own sizes.
    std::optional<Seconds> ended;
  };
  struct AnalysedFrame {
    Seconds time{};
    std::vector<tracking::Observation> objects;
  };
  struct Object {
    std::set<size_t> gates;  ///< Crossed or entered.
    Seconds seen{};
  };

  void note_objects(std::span<const Event> events);
  void follow(const tracking::TrackUpdate& blobs);
  std::vector<Event> judge(Seconds ended_before);

  tracking::Tracker tracker_;
  EventDetector event_detector_;
  std::map<int64_t, AnalysedFrame> analysed_frames_;  ///< The recent ones, by frame.
  std::map<tracking::TrackId, Object> objects_;
  std::map<tracking::TrackId, Blob> blobs_;
};

}  // namespace saccade::events
