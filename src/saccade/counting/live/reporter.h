#pragma once

#include "saccade/counting/legend.h"
#include "saccade/counting/live/coverage.h"
#include "saccade/counting/live/session.h"
#include "saccade/counting/live/track_log.h"

namespace saccade::live {

/// Passes on what each frame has brought: to the log, the recorder, the alert rules and the shared status.
class Reporter {
 public:
  /// Both must outlive it.
  Reporter(const Session& session, const counting::StreamAnalyser& analyser);

  /// True if the lines must follow the camera, to site().
  bool add(counting::FrameResult result);
  /// Takes the next settings, which must be waiting.
  void take_change();

  [[nodiscard]] const CameraSpec& spec() const { return *spec_; }
  /// Where the lines are now.
  [[nodiscard]] const events::Site& site() const { return legend_.site; }

 private:
  void look_at(const counting::FrameResult& result);
  void account_for(const counting::FrameResult& result);
  bool follow_view(const counting::FrameResult& result);
  void post(const CoveredSpan& stretch);
  [[nodiscard]] std::vector<std::string> warnings() const;
  [[nodiscard]] std::map<std::string, std::map<std::string, int>> present() const;
  void tell(const events::Event& event);
  void tell(const Alerts::Alert& alert);
  void log(CameraEvent camera_event);

  const Session& session_;
  SpecChanges::Spec spec_;
  const counting::StreamAnalyser& analyser_;
  counting::Legend legend_;
  CountedThings things_;
  Coverage coverage_;
  Snapshots snapshots_;
  TrackLog tracks_;
  std::shared_ptr<const TrackedFrame> tracked_frame_;
  std::map<tracking::TrackId, int> labels_;  ///< Of the open tracks.
  Seconds now_{};                            ///< In Unix time.
  int64_t dropped_ = 0;
  std::optional<Seconds> video_time_;  ///< Of the last frame.
};

}  // namespace saccade::live
