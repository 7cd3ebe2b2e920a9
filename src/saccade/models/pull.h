#pragma once

#include <functional>

#include "saccade/base/stop.h"
#include "saccade/models/catalogue.h"

namespace saccade::models {

/// Downloads a catalogue model, checks its checksum, converts it if need be, and installs it at `model.file`.
/// A failed download leaves nothing behind. docs/models.md lists the environment variables that apply.
void pull(const Model& model, const std::function<void(size_t bytes_so_far)>& progress, const StopFlag* stop);

/// Whether one of Hugging Face's switches, such as HF_HUB_OFFLINE, is on.
bool hub_switch(const char* variable);

}  // namespace saccade::models
