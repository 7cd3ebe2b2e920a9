#pragma once

#include "saccade/fleet/model_card.h"
#include "saccade/inference/catalogue.h"

namespace saccade::fleet {

/// A model as the controller sends it to agents, which therefore need no files: a line of JSON, then the ONNX.
class Package {
 public:
  /// Of an installed picture model. Without a `size`, it takes the manifest's, the file's, or 224x224.
  static std::string of_model(const inference::Model& model, std::optional<Size> size = {});
  static std::string of_onnx(const std::string& onnx, Size size, const inference::Manifest& manifest = {});

  /// Throws if the bytes are damaged.
  explicit Package(std::string_view bytes);

  std::string digest;
  inference::Chain chain;
  Size size;
  inference::InputContract contract;
  std::vector<inference::Task> tasks;

  [[nodiscard]] const std::string& input_name() const { return chain.outline().edges.front().name; }
  /// The task that an output answers, or null.
  [[nodiscard]] const inference::Task* task_of(const std::string& output) const;
};

/// Without tasks of its own, it has one, kOffloadTask, that gives every output. Throws if an exit names no output.
Card card_of(const std::string& name, const Package& package, Profile profile);
inline constexpr const char* kOffloadTask = "detect";

}  // namespace saccade::fleet
