#include "saccade/fleet/scene_training.h"

#include <Eigen/Cholesky>
#include <Eigen/Core>
#include <set>

#include "saccade/base/error.h"
#include "saccade/base/parallel.h"
#include "saccade/base/text.h"
#include "saccade/inference/model_input.h"
#include "saccade/inference/piece_runner.h"
#include "saccade/media/jpeg_decoder.h"

namespace saccade::fleet {
namespace {

constexpr size_t kSceneFolds = 3;
constexpr std::array kShrinkages{0.03F, 0.3F, 3.0F, 30.0F};

/// By output, with a column for each sample. One in `coarse_every` is taken coarse.
std::map<std::string, Eigen::MatrixXf> outputs_on(const std::string& onnx, std::span<const SceneSample> samples,
                                                  size_t coarse_every, int threads,
                                                  const std::function<void()>& before_each) {
  const inference::InputContract contract = inference::find_model("resnet18").manifest.input;
  const inference::Chain chain(onnx);
  const inference::Piece whole = chain.piece(0, chain.outline().units.size(), inference::kAllOutputs);
  inference::PieceRunner runner(whole, {.once = true});
  const std::vector<inference::Tensors> all = in_parallel(samples.size(), threads, [&](size_t index) {
    before_each();
    const Frame frame = media::decode_jpeg(
        (index + 1) % coarse_every == 0 ? samples[index].coarse_jpeg : samples[index].jpeg, inference::kSceneSize);
    inference::Tensors tensors{{whole.inputs.front(), inference::input_of(frame, inference::kSceneSize, contract)}};
    runner.run(tensors);
    tensors.erase(whole.inputs.front());
    return tensors;
  });
  std::map<std::string, Eigen::MatrixXf> outputs;
  for (Eigen::Index column = 0; column < std::ssize(all); ++column) {
    for (const auto& [name, tensor] : all[column]) {
      const Eigen::Index rows = std::ssize(tensor.values);
      outputs.try_emplace(name, rows, std::ssize(all)).first->second.col(column) =
          Eigen::Map<const Eigen::VectorXf>(tensor.values.data(), rows);
    }
  }
  return outputs;
}

double balanced_accuracy(const Eigen::MatrixXf& logits, std::span<const SceneSample> samples, size_t task) {
  std::map<int, std::pair<int, int>> right_of_all;
  for (Eigen::Index column = 0; const SceneSample& sample : samples) {
    Eigen::Index best = 0;
    logits.col(column++).maxCoeff(&best);
    auto& [right, all] = right_of_all[sample.labels[task]];
    right += best == sample.labels[task] ? 1 : 0;
    ++all;
  }
  double sum = 0;
  for (const auto& [label, counts] : right_of_all) sum += 1.0 * counts.first / counts.second;
  return sum / right_of_all.size();
}

/// One exit's standardised features, and their scatter in each fold.
class Discriminant {
 public:
  Discriminant(const Eigen::MatrixXf& features, std::span<const SceneSample> samples)
      : samples_(samples), mean_(features.rowwise().mean()), features_(features.colwise() - mean_) {
    constexpr float kLeastVariance = 1e-4F;  // so that a constant feature gets a finite gain
    gain_ = (features_.array().square().rowwise().mean() + kLeastVariance).rsqrt();
    features_ = gain_.asDiagonal() * features_;
    std::array<std::vector<Eigen::Index>, kSceneFolds> columns;
    for (Eigen::Index column = 0; column < features_.cols(); ++column) columns[fold_of(column)].push_back(column);
    for (size_t fold = 0; fold < kSceneFolds; ++fold) {
      const Eigen::MatrixXf part = features_(Eigen::placeholders::all, columns[fold]);
      scatters_[fold] = part * part.transpose();
    }
  }

  [[nodiscard]] inference::SceneHead head(size_t task, int classes) const {
    const Linear linear = fit(task, classes, best_shrinkage(task, classes), kSceneFolds);
    inference::SceneHead head;
    for (int label = 0; label < classes; ++label) {
      const Eigen::VectorXf row = linear.weights.col(label).cwiseProduct(gain_);
      const float scale = head.scales.emplace_back(std::max(row.cwiseAbs().maxCoeff() / INT8_MAX, 1e-12F));
      const Eigen::VectorXf steps = (row / scale).array().round();
      head.weights.emplace_back(steps.begin(), steps.end());
      head.biases.push_back(linear.biases[label] - scale * steps.dot(mean_));
    }
    return head;
  }

 private:
  struct Linear {
    Eigen::MatrixXf weights;  ///< A column for each class.
    Eigen::VectorXf biases;
  };

  [[nodiscard]] size_t fold_of(Eigen::Index column) const { return samples_[column].file % kSceneFolds; }

  /// With every class as likely as any other that was seen.
  [[nodiscard]] Linear fit(size_t task, int classes, float shrinkage, size_t left_out) const {
    constexpr float kNeverSeen = -100;
    Eigen::MatrixXf means = Eigen::MatrixXf::Zero(features_.rows(), classes);
    Eigen::VectorXf counts = Eigen::VectorXf::Zero(classes);
    for (Eigen::Index column = 0; column < features_.cols(); ++column) {
      if (fold_of(column) == left_out) continue;
      means.col(samples_[column].labels[task]) += features_.col(column);
      ++counts[samples_[column].labels[task]];
    }
    means = means * counts.cwiseMax(1).cwiseInverse().asDiagonal();
    Eigen::MatrixXf within = -means * counts.asDiagonal() * means.transpose();
    for (size_t fold = 0; fold < kSceneFolds; ++fold) {
      if (fold != left_out) within += scatters_[fold];
    }
    within /= std::max(counts.sum(), 1.0F);
    within.diagonal().array() += shrinkage;
    Linear linear{within.llt().solve(means)};
    linear.biases = -0.5F * linear.weights.cwiseProduct(means).colwise().sum().transpose();
    linear.biases = (counts.array() > 0).select(linear.biases, kNeverSeen);
    return linear;
  }

  [[nodiscard]] float best_shrinkage(size_t task, int classes) const {
    std::map<double, float> by_accuracy;
    for (const float shrinkage : kShrinkages) {
      Eigen::MatrixXf logits(classes, features_.cols());
      for (size_t fold = 0; fold < kSceneFolds; ++fold) {
        const Linear linear = fit(task, classes, shrinkage, fold);
        for (Eigen::Index column = 0; column < features_.cols(); ++column) {
          if (fold_of(column) == fold)
            logits.col(column) = linear.weights.transpose() * features_.col(column) + linear.biases;
        }
      }
      by_accuracy[balanced_accuracy(logits, samples_, task)] = shrinkage;
    }
    return by_accuracy.rbegin()->second;
  }

  std::span<const SceneSample> samples_;
  Eigen::VectorXf mean_, gain_;
  Eigen::MatrixXf features_;
  std::array<Eigen::MatrixXf, kSceneFolds> scatters_;
};

}  // namespace

void check_scene_samples(std::span<const SceneSample> learn, std::span<const SceneSample> held_out) {
  for (size_t index = 0; const inference::Task& task : scene_tasks()) {
    for (const auto& [samples, name] : {std::pair(learn, "files to learn from"), {held_out, "held-out files"}}) {
      std::set<int> seen;
      for (const SceneSample& sample : samples) seen.insert(sample.labels[index]);
      if (seen.size() < 2)
        throw Error("in the {}, the detector finds only one answer to '{}'; add files that differ", name, task.name);
    }
    ++index;
  }
}

SceneNetwork train_scene_network(std::string_view resnet18, const inference::SceneVariant& variant,
                                 std::span<const SceneSample> learn, std::span<const SceneSample> held_out,
                                 const Context& context) {
  std::atomic<size_t> done = 0;
  const size_t all = learn.size() + 2 * held_out.size();
  const auto before_each = [&] { context.checkpoint({variant.name, 1.0 * done++ / all}); };
  const int threads = context.threads;
  SceneNetwork network{.tasks = scene_tasks()};
  const auto features =
      outputs_on(inference::export_scene_network(resnet18, variant, {}), learn, 2, threads, before_each);
  for (size_t exit = 0; const auto& [name, columns] : features) {
    const Discriminant discriminant(columns, learn);
    std::vector<inference::SceneHead> heads = in_parallel(network.tasks.size(), threads, [&](size_t task) {
      inference::SceneHead head = discriminant.head(task, std::ssize(network.tasks[task].classes));
      head.exit = exit;
      head.output = std::format("{}_{}", network.tasks[task].name, exit + 1);
      return head;
    });
    std::ranges::move(heads, std::back_inserter(network.heads));
    ++exit;
  }
  network.onnx = inference::export_scene_network(resnet18, variant, network.heads);
  const auto logits = outputs_on(network.onnx, held_out, SIZE_MAX, threads, before_each);
  const auto coarse = outputs_on(network.onnx, held_out, 1, threads, before_each);
  for (size_t index = 0; const inference::SceneHead& head : network.heads) {
    const size_t task = index++ % network.tasks.size();
    network.tasks[task].exits.push_back({head.output, balanced_accuracy(logits.at(head.output), held_out, task),
                                         balanced_accuracy(coarse.at(head.output), held_out, task)});
  }
  return network;
}

std::string scene_manifest(const SceneNetwork& network) {
  std::string text = "head: tasks\ntasks:\n";
  for (const inference::Task& task : network.tasks) {
    std::vector<std::string> exits;
    exits.reserve(task.exits.size());
    for (const auto& [output, fine, coarse] : task.exits)
      exits.push_back(std::format("{}: [{:.3f}, {:.3f}]", output, fine, coarse));
    text +=
        std::format("  {}: {{classes: [{}], exits: {{{}}}}}\n", task.name, join(task.classes, ", "), join(exits, ", "));
  }
  return text;
}

}  // namespace saccade::fleet
