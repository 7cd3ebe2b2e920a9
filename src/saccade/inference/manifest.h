#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "saccade/base/geometry.h"

namespace saccade::inference {

/// How a model's outputs are laid out. docs/models.md gives the shapes.
enum class Head {
  kYolox,
  kYolov5,
  kYolov8,
  kDetr,
  kRtDetr,
  kMoveNet,
  kEmbedding,
  kYunet,
  kClassifier,
  kWhisper,
  kEntities,
  kTasks,
  kYolov10,
  kRfDetr,
  kFixedCamera,
  kSiglip
};

/// What makes probabilities of a classifier's output.
enum class Scores { kSoftmax, kSigmoid, kProbabilities };

/// How a picture becomes the input tensor: ((0 to 1) x range - mean) / deviation, per channel of the tensor.
struct InputContract {
  bool bgr = false;
  float range = 1;
  std::array<float, 3> mean{};
  std::array<float, 3> deviation{1, 1, 1};
  bool stretch = false;      ///< Otherwise the picture keeps its shape, at the top left, padded with grey.
  bool any_size = false;     ///< Any multiples of 32 will do, whatever size the file declares.
  std::optional<Size> size;  ///< The one size to use. Without it, the file's own, if it declares one.
  bool difference = false;   ///< A fourth plane holds the picture's difference from its background.
  double enlargement = 1;    ///< The most by which enlarging a small picture still helps.

  [[nodiscard]] int planes() const { return difference ? 4 : 3; }
};

/// Where a catalogue model comes from: a URL, or a file in a Hugging Face repository.
struct Source {
  std::string url;
  std::string hub, revision, file;
  std::string sha256;
  size_t bytes = 0;
  std::string exporter;  ///< Set when the download is not ONNX yet.

  // Of a further file of the repository, if the head has a vocabulary_name().
  std::string vocabulary_sha256;
  size_t vocabulary_bytes = 0;
};

/// A question that a network answers at one or more of its outputs, as logits.
struct Task {
  struct Exit {
    std::string output;
    double accuracy = 0;
    double coarse_accuracy = 0;  ///< On coarse JPEGs, if it is known.
  };
  std::string name;
  std::vector<std::string> classes;
  std::vector<Exit> exits;
};

struct Manifest {
  std::string name;
  std::string description;
  std::string licence;
  std::string model_file = "model.onnx";  ///< Relative to the manifest.
  std::optional<Source> source;
  Head head = Head::kYolox;
  InputContract input;
  std::vector<std::string> classes;
  double confidence = 0;  ///< The least score that may start a track.
  Scores scores = Scores::kSoftmax;
  std::vector<Task> tasks;
};

/// Errors name `origin` and the line.
Manifest parse_manifest(const std::string& yaml, const std::string& origin);
/// The value of a manifest's `classes`.
std::vector<std::string> parse_class_names(const std::string& yaml, const std::string& origin);
/// What that kind of model's own export needs.
Manifest default_manifest(Head head);
std::vector<Manifest> parse_manifests(const std::string& yaml_list);

std::string_view head_name(Head head);
/// What such a model does, for messages: "reads poses".
std::string_view head_purpose(Head head);
/// Whether such a model can be loaded as a Detector.
bool detects_objects(Head head);
/// The file of tokens that lies beside such a model. Empty if it needs none.
std::string_view vocabulary_name(Head head);

}  // namespace saccade::inference
