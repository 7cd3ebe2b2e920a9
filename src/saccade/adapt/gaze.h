#pragma once

#include <optional>
#include <vector>

#include "saccade/adapt/configuration.h"
#include "saccade/adapt/region.h"
#include "saccade/tracking/tracker.h"

namespace saccade::adapt {

/// What came of attending to one frame.
struct Glance {
  View view;
  std::vector<Detection> detections;
  tracking::TrackUpdate tracks;
  bool repeated = false;  ///< Nothing had changed, so the detections are the last ones again.
};

/// Decides which frames of a stream the detector sees, and how closely, and tracks what it finds.
/// It touches neither pixels nor clocks, so training replays the very same decisions.
class Gaze {
 public:
  /// The detector must outlive it.
  Gaze(const Subject& subject, models::Detector& detector)
      : detector_(detector), tracker_(subject.frame, detector.traits().confidence) {}
  virtual ~Gaze() = default;

  /// Nothing for a frame that is passed over. With `last`, no more will follow, and it may have been shown before.
  virtual std::optional<Glance> look(const Frame& frame, bool last) = 0;
  /// The next frame is of another shot. It will be looked at.
  virtual void cut() { tracker_.cut(); }
  tracking::TrackUpdate finish() { return tracker_.finish(); }

  [[nodiscard]] virtual Configuration configuration() const = 0;
  /// How many frames a second it wants to be shown from now on.
  [[nodiscard]] virtual double watch_rate() const { return configuration().frames_per_second; }
  /// Told when objects have proved too small for the resolution. False if it can do nothing about that.
  virtual bool sharpen(Seconds /*now*/) { return false; }
  /// Its view at the usual resolution for its classes, if it has chosen more and could be talked out of that.
  [[nodiscard]] virtual std::optional<View> plain_view() const { return std::nullopt; }
  /// Told when a resolution, or without one that view, has proved enough.
  virtual void reassure(Seconds /*now*/, std::optional<int> /*side*/) {}
  /// Told, under overload, the most effort that it should choose.
  virtual void limit(double /*effort*/) {}

 protected:
  [[nodiscard]] models::Detector& detector() const { return detector_; }

  Glance track(const Frame& frame, const View& view, std::vector<Detection> detections) {
    tracking::TrackUpdate tracks = tracker_.update({frame.time, frame.index}, detections, view.box);
    return {view, std::move(detections), std::move(tracks)};
  }

 private:
  models::Detector& detector_;
  tracking::Tracker tracker_;
};

/// One configuration, on every frame that it is shown.
class SteadyGaze final : public Gaze {
 public:
  SteadyGaze(const Subject& subject, models::Detector& detector, const Configuration& configuration)
      : Gaze(subject, detector), configuration_(configuration), region_(subject) {}

  std::optional<Glance> look(const Frame& frame, bool /*last*/) override {
    const View view = region_.view(detector(), configuration_.shorter_side);
    Glance glance = track(frame, view, detector().detect(frame, view.box, view.shorter_side));
    for (const tracking::Sighting& sighting : glance.tracks.sightings) region_.notice(frame.time, sighting.box);
    return glance;
  }
  [[nodiscard]] Configuration configuration() const override { return configuration_; }

 private:
  Configuration configuration_;
  Region region_;
};

}  // namespace saccade::adapt
