#pragma once

#include <map>
#include <string>
#include <vector>

#include "saccade/adapt/policy.h"
#include "saccade/base/stop.h"
#include "saccade/media/live_options.h"
#include "saccade/media/source_options.h"
#include "saccade/watch/counting.h"

namespace saccade::live {

/// The speeder's limit is the site's.
struct AlertRules {
  std::map<std::string, int> crowded;  ///< By zone, how many are too many.
  bool volume = false;
  bool tamper = false;
};

struct CameraSpec {
  std::string name;
  std::string source, substream;  ///< As FFmpeg wants them, passwords included.
  media::LiveOptions reading;
  media::SourceOptions opening;
  std::optional<double> capture_rate;  ///< To ask of a V4L2 camera.
  std::string hwaccel;
  std::vector<std::string> classes;  ///< As the user gave them, which makes the next two.
  std::vector<std::string> model_classes;
  watch::Counted counted;
  adapt::Task task = adapt::Task::kCount;
  adapt::Policy policy;
  analytics::Site site;
  AlertRules alerts;
  /// For a detector that does not run on the shared engine.
  std::function<models::Workshop(const StopFlag&)> own_workshop;
};

}  // namespace saccade::live
