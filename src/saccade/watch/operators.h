#pragma once

#include "saccade/adapt/gaze.h"
#include "saccade/analytics/analyst.h"
#include "saccade/analytics/blobs.h"
#include "saccade/analytics/coarse_check.h"
#include "saccade/analytics/lookout.h"
#include "saccade/analytics/spot_check.h"
#include "saccade/analytics/tally.h"
#include "saccade/models/detector.h"
#include "saccade/watch/step.h"

// The steps of counting, in their order.
namespace saccade::watch {

class Analyse final : public Operator {
 public:
  Analyse(const analytics::Site& site, Size frame) : analyst_(site, frame) {}
  [[nodiscard]] std::string_view name() const override { return "analyse"; }
  void process(Step& step) override {
    if (step.has_tracks()) step.events = analyst_.update(step.tracks);
  }

 private:
  analytics::Analyst analyst_;
};

/// Adds events, labelled unknown, for motion that the detector missed, and keeps a count of them.
class LookOut final : public Operator {
 public:
  LookOut(const analytics::Site& site, Size frame) : lookout_(site, frame), detected_(site), missed_(site) {}
  [[nodiscard]] std::string_view name() const override { return "lookout"; }
  void process(Step& step) override;
  /// Of every class.
  [[nodiscard]] const analytics::Totals& detected() const { return detected_; }
  [[nodiscard]] const analytics::Totals& missed() const { return missed_; }

 private:
  analytics::BlobFinder finder_;
  analytics::Lookout lookout_;
  analytics::Totals detected_;
  analytics::Totals missed_;
  Box view_;
};

/// Now and then has the detector look closer at a line, to learn whether the resolution is enough, and tells
/// the gaze.
class LookCloser final : public Operator {
 public:
  LookCloser(const analytics::Site& site, Size frame, models::Detector& detector, adapt::Gaze& gaze)
      : detector_(detector), gaze_(gaze), check_(site.lines, frame) {}
  [[nodiscard]] std::string_view name() const override { return "spot_check"; }
  void process(Step& step) override;
  [[nodiscard]] const analytics::SpotCheck::Findings& findings() const { return check_.overall(); }

 private:
  models::Detector& detector_;
  adapt::Gaze& gaze_;
  analytics::SpotCheck check_;
};

/// Now and then has the detector look at a plainer resolution too, and tells the gaze if that is enough.
class LookCoarser final : public Operator {
 public:
  LookCoarser(const analytics::Site& site, Size frame, models::Detector& detector, adapt::Gaze& gaze)
      : detector_(detector), gaze_(gaze), check_(site.lines, frame) {}
  [[nodiscard]] std::string_view name() const override { return "coarse_check"; }
  void process(Step& step) override;

 private:
  models::Detector& detector_;
  adapt::Gaze& gaze_;
  analytics::CoarseCheck check_;
};

/// Learns whether the frame rate is enough, from how many sure detections at the lines never join a track, or join one
/// by a leap of more than their size after a long step, which is little more than a guess.
class CheckPace final : public Operator {
 public:
  CheckPace(const analytics::Site& site, Size frame, const models::Detector::Traits& traits)
      : lines_(site.lines), frame_(frame), traits_(traits) {}
  [[nodiscard]] std::string_view name() const override { return "pace_check"; }
  void process(Step& step) override;

  [[nodiscard]] double unfollowed_share() const { return 1 - 1.0 * (followed_ - leaps_) / detected_; }
  [[nodiscard]] bool is_worrying() const;

 private:
  static constexpr Seconds kLongStep = 0.6s;

  std::vector<analytics::Line> lines_;
  Size frame_;
  const models::Detector::Traits& traits_;
  int64_t detected_ = 0;
  int64_t followed_ = 0;
  int64_t leaps_ = 0;
  double excused_ = 0;
  std::map<tracking::TrackId, tracking::Sighting> latest_;
};

/// Drops the tracks and events of classes that were not asked for.
class KeepWanted final : public Operator {
 public:
  KeepWanted(std::vector<bool> wanted, bool unknown_wanted)
      : wanted_(std::move(wanted)), unknown_wanted_(unknown_wanted) {}
  [[nodiscard]] std::string_view name() const override { return "filter"; }
  void process(Step& step) override;

 private:
  std::vector<bool> wanted_;
  bool unknown_wanted_;
};

}  // namespace saccade::watch
