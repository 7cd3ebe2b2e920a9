#pragma once

#include <span>

#include "saccade/base/context.h"
#include "saccade/inference/catalogue.h"

namespace saccade::inference {

/// The stage of the one report that announces a download, with the model's name, size and licence as its detail.
/// The reports that follow have the model's name as their stage.
inline constexpr std::string_view kDownloadNotice = "Downloading";

/// Downloads each catalogue model that is not installed, checks its checksum, converts it if need be, and installs it
/// at `model.file`. Neighbours that are made from one download share it. A failed download leaves nothing behind. For
/// any thread: downloads take turns, so none is made twice. docs/models.md lists the environment variables that apply.
void pull_if_missing(std::span<const Model> models, const Context& context);
inline void pull_if_missing(const Model& model, const Context& context) { pull_if_missing({&model, 1}, context); }

/// Only the download: the checked file that a catalogue model is made from.
std::string fetch_weights(const Model& model, const Context& context);

}  // namespace saccade::inference
