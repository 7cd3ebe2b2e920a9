#pragma once

#include "saccade/config/yaml_field.h"
#include "saccade/server/settings.h"

namespace saccade::server {

/// One entry of `cameras`. `settings` holds all that is not about one camera.
live::CameraSpec read_camera(const config::Field& camera, const Settings& settings, const Path& folder);

}  // namespace saccade::server
