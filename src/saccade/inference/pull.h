#pragma once

#include <functional>

#include "saccade/base/stop.h"
#include "saccade/inference/catalogue.h"

namespace saccade::inference {

using Progress = std::function<void(size_t bytes_so_far)>;

// The two halves of pull(), for models that are made from the same download.
std::string fetch_weights(const Model& model, const Progress& progress, const StopFlag* stop);
void install_weights(const Model& model, std::string weights, const StopFlag* stop);

/// Downloads a catalogue model, checks its checksum, converts it if need be, and installs it at `model.file`.
/// A failed download leaves nothing behind. docs/models.md lists the environment variables that apply.
inline void pull(const Model& model, const Progress& progress, const StopFlag* stop) {
  install_weights(model, fetch_weights(model, progress, stop), stop);
}

/// For any thread, and without progress. Downloads take turns, so that none is made twice.
void pull_if_missing(const Model& model, const StopFlag* stop = nullptr);

/// Whether one of Hugging Face's switches, such as HF_HUB_OFFLINE, is on.
bool hub_switch(const char* variable);

}  // namespace saccade::inference
