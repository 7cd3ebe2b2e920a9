#pragma once

#include "saccade/server/settings.h"
#include "saccade/server/yaml_field.h"

namespace saccade::server {

/// One entry of `cameras`. `settings` holds all that is not about one camera.
live::CameraSpec read_camera(const Field& camera, const Settings& settings, const Path& folder);

}  // namespace saccade::server
