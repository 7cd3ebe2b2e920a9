#pragma once

#include <string>
#include <vector>

#include "saccade/base/files.h"
#include "saccade/inference/manifest.h"

namespace saccade::inference {

/// Our own, for people and vehicles that pass a fixed camera.
inline constexpr const char* kBuiltInDetector = "saccade-nano";
/// For COCO's other classes, and for photos and films.
inline constexpr const char* kGeneralDetector = "yolox-nano";

struct Model {
  Manifest manifest;
  Path file;           ///< Where the ONNX file is, or where pull() will put it. Empty if it is built in.
  Path manifest_file;  ///< Empty for the catalogue's.

  [[nodiscard]] bool built_in() const { return file.empty(); }
  [[nodiscard]] bool installed() const { return built_in() || std::filesystem::is_regular_file(file); }
  /// Its file or, if it is built in, its name: for messages.
  [[nodiscard]] std::string origin() const { return built_in() ? manifest.name : file.string(); }
  /// The bytes of its ONNX file.
  [[nodiscard]] std::string read() const;
  /// Only for a head that has one.
  [[nodiscard]] Path vocabulary_file() const { return file.parent_path() / vocabulary_name(manifest.head); }
};

/// A model by name, or by the path of its manifest, its folder, or an ONNX file.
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
