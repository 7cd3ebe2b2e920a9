#pragma once

#include "saccade/server/camera_manager.h"
#include "saccade/server/recorder.h"

// The present, in the API's words and in Prometheus's.
namespace saccade::server {

output::Json counts_json(const Counts& counts);
output::Json effort_json(const live::AnalysisTotals& effort);
output::Json camera_json(const live::Camera& camera, Recorder& recorder);
output::Json status_json(const CameraManager& manager, Recorder& recorder, std::string_view mqtt,
                         std::vector<std::string> warnings);
std::string metrics_text(const CameraManager& manager, Recorder& recorder);

}  // namespace saccade::server
