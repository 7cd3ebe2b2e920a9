#pragma once

#include <map>
#include <string>
#include <vector>

#include "saccade/base/stop.h"
#include "saccade/counting/sampling/policy.h"
#include "saccade/counting/stream_analyser.h"
#include "saccade/media/live_options.h"
#include "saccade/media/source_options.h"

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
  counting::CountedKinds counted;
  sampling::Task task = sampling::Task::kCount;
  sampling::Policy policy;
  events::Site site;
  AlertRules alerts;
};

}  // namespace saccade::live
