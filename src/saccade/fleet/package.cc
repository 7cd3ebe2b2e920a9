#include "saccade/fleet/package.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "saccade/base/error.h"
#include "saccade/inference/model_input.h"

namespace saccade::inference {
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(InputContract, bgr, range, mean, deviation, stretch, difference)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Task::Exit, output, accuracy, coarse_accuracy)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Task, name, classes, exits)
}  // namespace saccade::inference

namespace saccade::fleet {

std::string Package::of_model(const inference::Model& model, std::optional<Size> size) {
  constexpr Size kUsual{224, 224};
  const inference::Network network(model);
  const inference::InputContract& input = model.manifest.input;
  const std::optional<Size> only = input.size || input.any_size ? input.size : network.declared_size();
  if (size && only && size != only)
    throw UsageError("{}: takes only {}x{} pixels", model.manifest.name, only->width, only->height);
  size = size.value_or(only.value_or(network.declared_size().value_or(kUsual)));
  inference::check_input_size(*size, model.origin());
  return of_onnx(network.at_size(*size).onnx, *size, model.manifest);
}

std::string Package::of_onnx(const std::string& onnx, Size size, const inference::Manifest& manifest) {
  const nlohmann::json heading{
      {"width", size.width}, {"height", size.height}, {"input", manifest.input}, {"tasks", manifest.tasks}};
  return heading.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace) + "\n" + onnx;
}

Package::Package(std::string_view bytes) : digest(sha256(bytes)), chain(bytes.substr(bytes.find('\n') + 1)) {
  const nlohmann::json heading = nlohmann::json::parse(bytes.substr(0, bytes.find('\n')));
  size = {heading.at("width"), heading.at("height")};
  contract = heading.at("input");
  tasks = heading.at("tasks");
}

const inference::Task* Package::task_of(const std::string& output) const {
  const auto found = std::ranges::find_if(tasks, [&](const inference::Task& task) {
    return std::ranges::count(task.exits, output, &inference::Task::Exit::output) > 0;
  });
  return found != tasks.end() ? &*found : nullptr;
}

Card card_of(const std::string& name, const Package& package, Profile profile) {
  constexpr double kMostChoices = 1024;
  const inference::Outline& outline = package.chain.outline();
  ModelCard card{name, package.digest, outline, {}, std::move(profile), package.tasks.empty()};
  if (card.offloaded) card.tasks.push_back({kOffloadTask, {{inference::kAllOutputs, 1}}});
  double choices = 1;
  for (const inference::Task& task : package.tasks) {
    std::vector<ModelCard::Exit>& exits = card.tasks.emplace_back(task.name).exits;
    for (const auto& [output, accuracy, coarse_accuracy] : task.exits) {
      const size_t index =
          std::ranges::find(outline.outputs, output, &inference::Outline::Output::name) - outline.outputs.begin();
      if (index == outline.outputs.size()) throw Error("{}: has no output named {}", name, output);
      if (package.task_of(output) != &task) throw Error("{}: two tasks name the output {}", name, output);
      if (card.profile.output_sizes[index] != task.classes.size()) {
        throw Error("{}: its output {} scores {} classes, but its manifest names {}", name, output,
                    card.profile.output_sizes[index], task.classes.size());
      }
      exits.push_back({inference::Outputs{1} << index, accuracy, coarse_accuracy});
    }
    std::ranges::stable_sort(exits, {}, [&](const ModelCard::Exit& exit) { return outline.end_of(exit.outputs); });
    choices *= 1 + exits.size();
  }
  if (choices > kMostChoices)
    throw Error("{}: its tasks' exits can be chosen in {} ways, over the limit of {}", name, choices, kMostChoices);
  return std::make_shared<const ModelCard>(std::move(card));
}

}  // namespace saccade::fleet
