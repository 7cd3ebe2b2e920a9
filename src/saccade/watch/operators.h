#pragma once

#include "saccade/analytics/analyst.h"
#include "saccade/analytics/lookout.h"
#include "saccade/analytics/tally.h"
#include "saccade/models/detector.h"
#include "saccade/output/mot_writer.h"
#include "saccade/tracking/tracker.h"
#include "saccade/watch/step.h"

// The steps of counting, in their order.
namespace saccade::watch {

class Detect final : public Operator {
 public:
  Detect(models::Detector& detector, int shorter_side) : detector_(detector), shorter_side_(shorter_side) {}
  [[nodiscard]] std::string_view name() const override { return "detect"; }
  void process(Step& step) override;

 private:
  models::Detector& detector_;
  int shorter_side_;
};

class Track final : public Operator {
 public:
  Track(Size frame, double confidence) : tracker_(frame, confidence) {}
  [[nodiscard]] std::string_view name() const override { return "track"; }
  void process(Step& step) override;

 private:
  tracking::Tracker tracker_;
};

class Analyse final : public Operator {
 public:
  Analyse(const analytics::Site& site, Size frame) : analyst_(site, frame) {}
  [[nodiscard]] std::string_view name() const override { return "analyse"; }
  void process(Step& step) override { step.events = analyst_.update(step.tracks); }

 private:
  analytics::Analyst analyst_;
};

/// Adds events, labelled unknown, for motion that the detector missed, and keeps a count of them.
class LookOut final : public Operator {
 public:
  LookOut(const analytics::Site& site, Size frame) : lookout_(site.lines, frame), missed_(site) {}
  [[nodiscard]] std::string_view name() const override { return "lookout"; }
  void process(Step& step) override;
  [[nodiscard]] const analytics::Totals& missed() const { return missed_; }

 private:
  analytics::Lookout lookout_;
  analytics::Totals missed_;
};

/// Drops the tracks and events of classes that were not asked for, and sums up the rest.
class Count final : public Operator {
 public:
  Count(std::vector<bool> wanted, bool unknown_wanted, analytics::Tally& tally)
      : wanted_(std::move(wanted)), unknown_wanted_(unknown_wanted), tally_(tally) {}
  [[nodiscard]] std::string_view name() const override { return "count"; }
  void process(Step& step) override;

 private:
  std::vector<bool> wanted_;
  bool unknown_wanted_;
  analytics::Tally& tally_;
};

class ExportTracks final : public Operator {
 public:
  explicit ExportTracks(const Path& path) : writer_(path) {}
  [[nodiscard]] std::string_view name() const override { return "mot"; }
  void process(Step& step) override;

 private:
  output::MotWriter writer_;
};

}  // namespace saccade::watch
