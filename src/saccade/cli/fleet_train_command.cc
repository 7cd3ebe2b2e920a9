#include "saccade/base/error.h"
#include "saccade/base/parallel.h"
#include "saccade/base/printable.h"
#include "saccade/cli/console.h"
#include "saccade/cli/fleet_commands.h"
#include "saccade/cli/inputs.h"
#include "saccade/cli/outputs.h"
#include "saccade/fleet/scene_training.h"
#include "saccade/output/table.h"

namespace saccade::cli {
namespace {

std::vector<fleet::SceneSample> label_files(const std::vector<std::string>& files, const ModelChoice& choice,
                                            const Context& context) {
  const inference::InferenceClient inference;
  (void)choice.load(1, inference);  // so that it is downloaded only once
  std::atomic<size_t> begun = 0;
  std::vector<fleet::SceneSample> all;
  for (auto& samples : in_parallel(files.size(), context.threads, [&](size_t index) {
         context.checkpoint({"Labelling", 1.0 * begun++ / files.size()});
         return fleet::scene_samples(files[index], index, *choice.load(1, inference), context);
       }))
    std::ranges::move(samples, std::back_inserter(all));
  return all;
}

void describe_scene_network(const std::string& name, const fleet::SceneNetwork& network, output::Json& json,
                            std::vector<output::Row>& rows) {
  for (const inference::Task& task : network.tasks) {
    output::Row& row = rows.emplace_back(output::Row{name, task.name});
    for (const inference::Task::Exit& exit : task.exits) {
      json["accuracy"][name][task.name].push_back(output::rounded(exit.accuracy, 3));
      json["coarse_accuracy"][name][task.name].push_back(output::rounded(exit.coarse_accuracy, 3));
      row.push_back(std::format("{:.3f} ({:.3f})", exit.accuracy, exit.coarse_accuracy));
    }
  }
}

}  // namespace

void train_for_fleet(const FleetArguments& arguments, bool json) {
  for (const std::string& file : arguments.held_out) {
    if (std::ranges::any_of(arguments.files, [&](const std::string& other) { return same_file(file, other); }))
      throw UsageError("{}: is both learnt from and held out", file);
  }
  const Path folder = arguments.output;
  ProgressBar bar;
  const Context context = bar.context(all_threads_for(arguments.input));
  ModelArguments models = arguments.models;
  if (models.detector.empty()) models.detector = inference::kGeneralDetector;
  const ModelChoice detector(models, sampling::Task::kCount);
  for (const auto& inputs : {arguments.files, arguments.held_out, detector.files()}) add_inputs(inputs);
  for (const inference::SceneVariant& variant : inference::kSceneVariants) {
    claim_output(folder / variant.name / "model.onnx", FileKind::kData, Output::Naming::kSaccade);
    claim_output(folder / variant.name / "model.yaml", FileKind::kSettings, Output::Naming::kSaccade);
  }
  claim_output(folder / "heads.jsonl", FileKind::kJson, Output::Naming::kSaccade);
  create_directories(folder);
  const std::string backbone = download(inference::find_model("resnet18"));
  const std::vector<fleet::SceneSample> held_out = label_files(arguments.held_out, detector, context);
  const std::vector<fleet::SceneSample> learn = label_files(arguments.files, detector, context);
  fleet::check_scene_samples(learn, held_out);

  Result result{{{"samples", learn.size()}, {"held_out_samples", held_out.size()}}};
  std::vector<output::Row> rows{{"Network", "Task", "Exit 1", "Exit 2", "Exit 3"}};
  std::string heads;
  for (const inference::SceneVariant& variant : inference::kSceneVariants) {
    const fleet::SceneNetwork network = fleet::train_scene_network(backbone, variant, learn, held_out, context);
    create_directories(folder / variant.name);
    write_file(folder / variant.name / "model.onnx", network.onnx);
    write_file(folder / variant.name / "model.yaml", fleet::scene_manifest(network));
    heads += inference::scene_heads_line(variant, network.heads);
    describe_scene_network(variant.name, network, result.json, rows);
  }
  write_file(folder / "heads.jsonl", heads);
  result.summary = std::format(
      "Balanced accuracy on {} held-out pictures (and on coarse ones), after learning from {}:\n{}The networks are in "
      "{}\n",
      held_out.size(), learn.size(), output::text_table(rows), printable_line(folder.native()));
  bar.clear();
  print(result, json);
}

}  // namespace saccade::cli
