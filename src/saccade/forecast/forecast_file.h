#pragma once

#include <string>
#include <string_view>

#include "saccade/base/files.h"
#include "saccade/forecast/forecaster.h"

// A forecaster as JSON, which docs/forecasts.md describes.
namespace saccade::forecast {

std::string forecast_text(const Forecaster& forecaster);

/// `name` is for messages.
Forecaster parse_forecast(std::string_view text, const std::string& name);
Forecaster read_forecast(const Path& file);

}  // namespace saccade::forecast
