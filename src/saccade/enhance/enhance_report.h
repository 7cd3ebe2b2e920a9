#pragma once

#include "saccade/enhance/enhance.h"
#include "saccade/output/json.h"

namespace saccade::enhance {

/// docs/enhance.md lists the keys.
output::Json enhancement_json(const Enhancement& result);
std::string enhancement_summary(const Enhancement& result);
/// Why there is no picture, and what to try.
std::string why_no_markers(const Enhancement& result);
/// A page that needs no other file: the picture, and the costs beside their forecasts.
std::string enhancement_page(const Enhancement& result, const forecast::Forecaster& forecaster);

}  // namespace saccade::enhance
