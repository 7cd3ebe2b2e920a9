#pragma once

#include <string>

#include "saccade/counting/video_run.h"
#include "saccade/output/json.h"

namespace saccade::counting {

/// docs/counting.md lists the keys.
output::Json run_json(const Run& run);

/// A line on the source and one on the work.
std::string run_summary(const Run& run);

/// A page that needs no other file: `summary`, the warnings, and charts over time.
std::string run_page(const Run& run, const Legend& legend, const std::string& summary);

}  // namespace saccade::counting
