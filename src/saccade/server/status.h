#pragma once

#include "saccade/server/recorder.h"
#include "saccade/server/station.h"

// The present, in the API's words and in Prometheus's.
namespace saccade::server {

output::Json counts_json(const Counts& counts);
output::Json effort_json(const live::Effort& effort);
output::Json camera_json(const live::Camera& camera, Recorder& recorder);
output::Json status_json(const Station& station, Recorder& recorder, std::string_view mqtt,
                         std::vector<std::string> warnings);
std::string metrics_text(const Station& station, Recorder& recorder);

}  // namespace saccade::server
