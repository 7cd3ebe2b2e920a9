#pragma once

#include <string>
#include <vector>

#include "saccade/base/files.h"
#include "saccade/inference/manifest.h"

namespace saccade::inference {

inline constexpr const char* kDefaultDetector = "yolox-nano";

struct Model {
  Manifest manifest;
  Path file;           ///< Where the ONNX file is, or where pull() will put it.
  Path manifest_file;  ///< Empty for the catalogue's.

  [[nodiscard]] bool installed() const { return std::filesystem::is_regular_file(file); }
  /// Only for a head that has one.
  [[nodiscard]] Path vocabulary_file() const { return file.parent_path() / vocabulary_name(manifest.head); }
};

/// A model by name, or by the path of its manifest, its folder, or an ONNX file with a manifest beside it.
/// Names are looked up in $SACCADE_MODELS, then in the cache.
Model find_model(const std::string& name_or_path);

/// Differs when its results would: its name and the start of a checksum. It must be installed.
std::string version_of(const Model& model);

/// A short checksum of all that its results depend on, its manifest included. A catalogue model has the same one
/// whether or not it is installed.
std::string identity_of(const Model& model);

/// Throws UsageError if the model has another head. It need not be installed.
void require_head(const Model& model, Head head);

/// The catalogue, then the user's own models in those two folders. Faulty manifests go to `warnings`.
std::vector<Model> list_models(std::vector<std::string>& warnings);

}  // namespace saccade::inference
