#include "saccade/inference/export_recognition.h"

#include <nlohmann/json.hpp>

#include "saccade/base/error.h"
#include "saccade/base/text.h"
#include "saccade/inference/classes.h"
#include "saccade/inference/heads.h"
#include "saccade/inference/network.h"

namespace saccade::inference {
namespace {

constexpr size_t kLargestConfig = 4U << 20U;
constexpr int64_t kCocoClasses = 80, kCocoIds = 91, kMostNumberedClasses = 10000;

/// `names` maps numbers to names, as Python or JSON writes that. YAML reads both.
Manifest with_names(Head head, const std::string& names, const Path& file) {
  Manifest manifest = default_manifest(head);
  manifest.classes = parse_class_names(names, file.string());
  return manifest;
}

/// Without names, as many classes as COCO has are COCO's, and any others go by their numbers.
std::optional<Manifest> with_count(Head head, int64_t count) {
  if (count <= 0 || count > kMostNumberedClasses) return std::nullopt;
  Manifest manifest = default_manifest(head);
  manifest.classes = count == kCocoIds ? coco_classes_by_id() : coco_classes();
  if (count == kCocoIds || count == kCocoClasses) return manifest;
  manifest.classes.clear();
  for (int64_t label = 0; label < count; ++label) manifest.classes.push_back(std::to_string(label));
  return manifest;
}

std::optional<Manifest> from_ultralytics(const Network& network, const Shape& output, const Path& file) {
  if (const std::string task = network.metadata("task"); !task.empty() && task != "detect")
    throw Error("{}: was exported for the task {}; export a model that was made to detect", file.string(), quote(task));
  const std::string names = network.metadata("names");
  const int64_t count = std::ssize(parse_class_names(names, file.string()));
  const bool rt_detr = network.metadata("head") == "RTDETRDecoder" ||
                       lower(network.metadata("description")).find("rtdetr") != std::string::npos;
  const bool from_yolov5 = network.metadata("task").empty() && output[2] == 5 + count;  // its own, older exporter
  const Head head = rt_detr          ? Head::kRtDetr
                    : from_yolov5    ? Head::kYolov5
                    : output[2] == 6 ? Head::kYolov10
                                     : Head::kYolov8;
  Manifest manifest = with_names(head, names, file);
  manifest.input.any_size = !rt_detr && !network.declared_size() && head != Head::kYolov10;
  if (network.declared_size() || manifest.input.any_size) return manifest;
  // Where the graph picks its best 300 boxes, a small picture has too few.
  const auto size = nlohmann::json::parse(network.metadata("imgsz"));
  manifest.input.size = Size{size.at(1), size.at(0)};
  return manifest;
}

/// Transformers keeps the names in config.json, beside the file or, on the hub, in the folder above.
std::optional<Manifest> from_transformers(int64_t columns, const Path& file) {
  const Path folder = absolute(file).parent_path();
  const Path config_file =
      (folder.filename() == "onnx" && !exists(folder / "config.json") ? folder.parent_path() : folder) / "config.json";
  if (!is_regular_file(config_file)) {
    if (columns == kCocoIds + 1) return default_manifest(Head::kDetr);
    return columns == kCocoClasses ? std::optional(default_manifest(Head::kRtDetr)) : std::nullopt;
  }
  const auto config = nlohmann::json::parse(read_file(config_file, kLargestConfig));
  const std::string type = config.at("model_type");
  const bool rt_detr = type.starts_with("rt_detr") || type == "d_fine";
  if (!rt_detr && type != "detr" && type != "rf_detr") return std::nullopt;
  return with_names(rt_detr          ? Head::kRtDetr
                    : type == "detr" ? Head::kDetr
                                     : Head::kRfDetr,
                    config.at("id2label").dump(), config_file);
}

std::optional<Manifest> from_rf_detr(const Network& network, int64_t columns, const Path& file) {
  const std::string notes = network.metadata("rfdetr_inference");
  if (notes.empty()) return with_count(Head::kRfDetr, columns);
  const auto stated = nlohmann::json::parse(notes);
  Manifest manifest = with_names(Head::kRfDetr, stated.at("class_id_to_name").dump(), file);
  if (columns > std::ssize(manifest.classes) && columns <= kMostNumberedClasses) manifest.classes.resize(columns);
  manifest.input.mean = stated.at("means");
  manifest.input.deviation = stated.at("stds");
  return manifest;
}

std::optional<Manifest> recognise(const Network& network, const Path& file) {
  const std::vector<Network::Output> outputs = network.float_outputs();
  if (outputs.empty() || outputs[0].shape.size() != 3) return std::nullopt;
  const Shape& first = outputs[0].shape;
  if (!network.metadata("names").empty()) return from_ultralytics(network, first, file);
  if (const std::optional<int64_t> count = network.post_processed_classes()) return with_count(Head::kRtDetr, *count);
  const auto columns_of = [&](std::string_view name) {
    const auto found = std::ranges::find(outputs, name, &Network::Output::name);
    return found == outputs.end() || found->shape.size() != 3 ? std::nullopt : std::optional(found->shape[2]);
  };
  if (columns_of("dets") && columns_of("labels")) return from_rf_detr(network, *columns_of("labels"), file);
  if (columns_of("pred_boxes") && columns_of("logits")) return from_transformers(*columns_of("logits"), file);
  const std::optional<Size> size = network.declared_size();
  if (outputs.size() == 1 && size && first[1] == yolox_cells(*size)) return with_count(Head::kYolox, first[2] - 5);
  return std::nullopt;
}

}  // namespace

Manifest recognise_export(const Path& onnx_file) {
  const std::string advice = std::format("it needs a manifest beside it, {}, with a line such as 'head: yolov8'",
                                         Path(onnx_file).replace_extension(".yaml").string());
  try {
    std::optional<Manifest> manifest = recognise(Network({.file = onnx_file}), onnx_file);
    if (!manifest) throw Error("{}: is no export that Saccade knows, so {}", onnx_file.string(), advice);
    manifest->name = onnx_file.stem().string();
    return *manifest;
  } catch (const nlohmann::json::exception& error) {
    throw Error("{}: what its exporter noted cannot be read ({}), so {}", onnx_file.string(), error.what(), advice);
  }
}

}  // namespace saccade::inference
