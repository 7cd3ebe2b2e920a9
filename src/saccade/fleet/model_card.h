#pragma once

#include <optional>

#include "saccade/base/time.h"
#include "saccade/inference/chain.h"

namespace saccade::fleet {

/// What a model's units cost on one machine, and what passes between them.
struct Profile {
  struct Edge {
    inference::Shape shape;
    double bytes = 0;           ///< Compressed.
    double coding_seconds = 0;  ///< To compress and expand it.
  };
  std::vector<double> unit_seconds;
  std::vector<Edge> edges;  ///< As in the outline.
  std::vector<size_t> output_sizes;
  double output_bytes = 0;  ///< Of them all, compressed.
};

/// For each task of a model, which of its exits is taken, if any.
using Exits = std::vector<std::optional<size_t>>;

/// All that the controller knows of a model.
struct ModelCard {
  struct Exit {
    inference::Outputs outputs = 0;
    double accuracy = 0, coarse_accuracy = 0;

    [[nodiscard]] double accuracy_on(bool coarse) const { return coarse ? coarse_accuracy : accuracy; }
  };
  struct Task {
    std::string name;
    std::vector<Exit> exits;  ///< The earliest first.
  };

  std::string name;
  std::string digest;  ///< Under which agents fetch it.
  inference::Outline outline;
  std::vector<Task> tasks;
  Profile profile;         ///< On the controller's machine.
  bool offloaded = false;  ///< It is one camera's detector, and not on offer.

  [[nodiscard]] std::optional<size_t> find(std::string_view task) const {
    for (size_t index = 0; index < tasks.size(); ++index) {
      if (tasks[index].name == task) return index;
    }
    return std::nullopt;
  }
  [[nodiscard]] inference::Outputs outputs_of(const Exits& exits) const {
    inference::Outputs outputs = 0;
    for (size_t task = 0; task < exits.size(); ++task)
      outputs |= exits[task] ? tasks[task].exits[*exits[task]].outputs : 0;
    return outputs;
  }
};
using Card = std::shared_ptr<const ModelCard>;

/// The units between two cuts, on one core of a node.
struct Partition {
  size_t node = 0;
  size_t first = 0, last = 0;

  bool operator==(const Partition&) const = default;
};

/// How one camera's frames go through one model.
struct Placement {
  std::string camera;
  Card model;
  Exits exits;
  std::vector<Partition> partitions;  ///< In rising tiers.
  bool coarse = false;                ///< It gets coarse pictures.
  bool keeps_fine = false;            ///< It gets fine ones even while the camera sends others coarse ones.

  [[nodiscard]] double accuracy_of(size_t task) const {
    return model->tasks[task].exits[*exits[task]].accuracy_on(coarse);
  }

  bool operator==(const Placement&) const = default;
};

}  // namespace saccade::fleet
