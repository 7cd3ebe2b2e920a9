#pragma once

#include "saccade/server/history.h"

namespace saccade::server {

/// Alerts for each line and zone whose count in `period` is unusual for that time of day: on the same weekday once
/// three weeks are stored, until then on the days before. Periods that were not watched throughout are left out.
std::vector<live::CameraEvent> check_volume(History& history, const std::string& camera, const events::Site& site,
                                            TimeSpan period);

}  // namespace saccade::server
