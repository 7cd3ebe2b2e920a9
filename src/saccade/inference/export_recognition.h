#pragma once

#include "saccade/base/files.h"
#include "saccade/inference/manifest.h"

namespace saccade::inference {

/// The manifest of a detector that has none, from its inputs and outputs and from what its exporter noted in it or
/// beside it. Throws, and asks for a manifest, unless it is a usual export of a family that docs/models.md lists.
Manifest recognise_export(const Path& onnx_file);

}  // namespace saccade::inference
