#include "saccade/inference/manifest.h"

#include "saccade/base/config/yaml_field.h"
#include "saccade/base/error.h"
#include "saccade/base/text.h"
#include "saccade/inference/classes.h"

namespace saccade::inference {
namespace {

using config::Field;

constexpr int kFormatVersion = 1;
constexpr size_t kMostClasses = 10000;

struct HeadEntry {
  std::string_view name;
  Head head;
  std::string_view purpose;
};
constexpr std::string_view kDetectsObjects = "detects objects";

/// A head's first row has its own name, and later ones those of other models with the same outputs.
constexpr auto kHeads = std::to_array<HeadEntry>({
    {"yolox", Head::kYolox, kDetectsObjects},
    {"yolov5", Head::kYolov5, kDetectsObjects},
    {"yolov8", Head::kYolov8, kDetectsObjects},
    {"yolov10", Head::kYolov10, kDetectsObjects},
    {"yolo11", Head::kYolov8, kDetectsObjects},
    {"yolov11", Head::kYolov8, kDetectsObjects},
    {"yolo26", Head::kYolov10, kDetectsObjects},
    {"detr", Head::kDetr, kDetectsObjects},
    {"rt-detr", Head::kRtDetr, kDetectsObjects},
    {"rf-detr", Head::kRfDetr, kDetectsObjects},
    {"fixed-camera", Head::kFixedCamera, kDetectsObjects},
    {"movenet", Head::kMoveNet, "reads poses"},
    {"embedding", Head::kEmbedding, "describes pictures"},
    {"siglip", Head::kSiglip, "matches pictures with words"},
    {"yunet", Head::kYunet, "finds faces"},
    {"classifier", Head::kClassifier, "classifies pictures"},
    {"whisper", Head::kWhisper, "transcribes speech"},
    {"entities", Head::kEntities, "finds names in text"},
    {"tasks", Head::kTasks, "answers tasks on a fleet"},
});

const HeadEntry& entry_of(Head head) { return *std::ranges::find(kHeads, head, &HeadEntry::head); }

/// A manifest comes with someone else's model, so ${NAME} in its text must not reveal the environment.
std::string literal(const Field& field) { return field ? std::string(trim(field.written())) : ""; }

size_t one_of(const Field& field, std::initializer_list<std::string_view> names) { return field.choice(names); }

Head read_head(const Field& field) {
  std::array<std::string_view, kHeads.size()> names;
  std::ranges::transform(kHeads, names.begin(), &HeadEntry::name);
  return kHeads[field.choice(names)].head;
}

std::array<float, 3> triple(const Field& field, double least) {
  const std::vector<Field> items = field.items();
  if (items.size() != 3) field.fail("expected three numbers, such as [0.5, 0.5, 0.5]");
  std::array<float, 3> values{};
  for (size_t i = 0; i < 3; ++i) values[i] = static_cast<float>(items[i].number(0, least, 1000));
  return values;
}

void read_input(const Field& field, InputContract& input) {
  field.allow({"channels", "range", "mean", "std", "fit", "size"});
  if (field["channels"]) input.bgr = one_of(field["channels"], {"rgb", "bgr"}) == 1;
  input.range = static_cast<float>(field["range"].number(input.range, 1, 255));
  if (field["mean"]) input.mean = triple(field["mean"], -1000);
  if (field["std"]) input.deviation = triple(field["std"], 0.001);
  if (field["fit"]) input.stretch = one_of(field["fit"], {"pad", "stretch"}) == 1;
  if (const Field size = field["size"]) {
    input.any_size = lower(literal(size)) == "any";
    input.size.reset();
    if (!input.any_size) input.size = size.blamed([&] { return parse_size(literal(size)); });
  }
}

/// A named set, a list, or numbers to names as Ultralytics writes them.
std::vector<std::string> read_classes(const Field& field) {
  if (!field.is_list() && !field.is_map()) {
    const size_t set = one_of(field, {"coco", "coco91", "imagenet"});
    if (set == 2) return imagenet_classes();
    return set == 0 ? coco_classes() : coco_classes_by_id();
  }
  std::vector<std::string> names;
  for (const Field& entry : field.is_map() ? field.entries(kMostClasses) : field.items(kMostClasses)) {
    const double number = field.is_map() ? to_number(entry.name()).value_or(-1) : static_cast<double>(names.size());
    if (number < 0 || number >= kMostClasses)
      entry.fail(std::format("is no class number from 0 to {}", kMostClasses - 1));
    const auto label = static_cast<size_t>(number);
    names.resize(std::max(names.size(), label + 1));
    if (!names[label].empty()) entry.fail("is given twice");
    names[label] = literal(entry);
  }
  if (names.empty()) field.fail("is empty");
  return names;
}

Task read_task(const Field& field) {
  constexpr size_t kMostExits = 64;
  field.allow({"classes", "exits"});
  Task task{lower(trim(field.name()))};
  task.classes = read_classes(field.required("classes"));
  for (const Field& exit : field.required("exits").entries(kMostExits)) {
    const std::vector<Field> both = exit.items();
    const bool two = both.size() == 2;
    task.exits.push_back(
        {std::string(trim(exit.name())), (two ? both[0] : exit).number(0, 0, 1), two ? both[1].number(0, 0, 1) : 0});
  }
  if (task.exits.empty()) field["exits"].fail("expected lines of 'output: accuracy'");
  return task;
}

Source read_source(const Field& field) {
  const auto bytes = [](const Field& holder) { return static_cast<size_t>(holder["bytes"].number(0, 1, 2e9)); };
  field.allow({"url", "hub", "revision", "file", "sha256", "export", "vocabulary", "bytes"});
  field["vocabulary"].allow({"sha256", "bytes"});
  Source source;
  source.url = literal(field["url"]);
  source.hub = literal(field["hub"]);
  source.revision = literal(field["revision"]);
  source.file = literal(field["file"]);
  source.sha256 = literal(field["sha256"]);
  source.bytes = bytes(field);
  source.exporter = literal(field["export"]);
  source.vocabulary_sha256 = literal(field["vocabulary"]["sha256"]);
  source.vocabulary_bytes = bytes(field["vocabulary"]);
  return source;
}

Manifest read_manifest(const Field& top) {
  constexpr size_t kMostTasks = 64;
  if (top["version"].number(kFormatVersion, 1, 1e9) > kFormatVersion) {
    top["version"].fail(
        std::format("{} needs a newer Saccade; this one reads {}", literal(top["version"]), kFormatVersion));
  }
  if (!top["head"]) top.fail("'head' is missing; it names the model's kind, such as 'head: yolov8'");
  top.allow({"version", "head", "name", "description", "licence", "license", "model", "source", "input", "classes",
             "scores", "tasks", "confidence"});
  Manifest manifest = default_manifest(read_head(top["head"]));
  manifest.name = literal(top["name"]);
  manifest.description = literal(top["description"]);
  manifest.licence = literal(top[top["licence"] ? "licence" : "license"]);
  if (top["model"]) manifest.model_file = literal(top["model"]);
  if (top["source"]) manifest.source = read_source(top["source"]);
  read_input(top["input"], manifest.input);
  if (top["classes"]) manifest.classes = read_classes(top["classes"]);
  manifest.confidence = top["confidence"].number(manifest.confidence, 0.01, 1);
  if (const Field scores = top["scores"]) {
    if (manifest.head != Head::kClassifier) scores.fail("is only for 'head: classifier'");
    manifest.scores = static_cast<Scores>(one_of(scores, {"softmax", "sigmoid", "probabilities"}));
  }
  if (top["tasks"] && manifest.head != Head::kTasks) top["tasks"].fail("is only for 'head: tasks'");
  for (const Field& task : top["tasks"].entries(kMostTasks)) manifest.tasks.push_back(read_task(task));
  if (manifest.head == Head::kTasks && manifest.tasks.empty())
    top.fail("'tasks' is missing; it gives each task's 'classes' and 'exits'");
  if (manifest.classes.empty() && manifest.head != Head::kWhisper)
    top.fail("'classes' is missing; it lists what the model scores, in order, such as 'classes: [cat, dog]'");
  return manifest;
}

}  // namespace

Manifest default_manifest(Head head) {
  Manifest manifest{.head = head, .classes = coco_classes(), .confidence = 0.35};
  if (head == Head::kYolox || head == Head::kYunet) manifest.input = {.bgr = true, .range = 255, .any_size = true};
  if (head == Head::kFixedCamera) {
    manifest.input = {.bgr = true, .range = 255, .any_size = true, .difference = true, .enlargement = 2};
    manifest.classes = survey_classes();
    manifest.confidence = 0.5;
  }
  if (head == Head::kYunet) manifest.confidence = 0.8;
  if (head == Head::kRtDetr) {
    manifest.input = {.stretch = true, .size = Size{640, 640}};
    manifest.confidence = 0.5;
  }
  if (head == Head::kDetr || head == Head::kRfDetr || head == Head::kEmbedding || head == Head::kClassifier ||
      head == Head::kTasks) {
    manifest.input = {.mean = {0.485F, 0.456F, 0.406F}, .deviation = {0.229F, 0.224F, 0.225F}, .stretch = true};
  }
  if (head == Head::kSiglip)
    manifest.input = {.mean = {0.5F, 0.5F, 0.5F}, .deviation = {0.5F, 0.5F, 0.5F}, .stretch = true};
  if (head == Head::kClassifier || head == Head::kWhisper || head == Head::kEntities) manifest.classes.clear();
  if (head == Head::kEntities) manifest.confidence = 0.5;
  if (head == Head::kDetr || head == Head::kRfDetr) {
    manifest.classes = coco_classes_by_id();
    manifest.confidence = head == Head::kDetr ? 0.8 : 0.5;
  }
  return manifest;
}

std::vector<std::string> parse_class_names(const std::string& yaml, const std::string& origin) try {
  return read_classes(Field::parse(yaml));
} catch (const config::SettingsError& error) {
  throw Error("{}: its class names: {}", origin, error.what());
}

Manifest parse_manifest(const std::string& yaml, const std::string& origin) try {
  return read_manifest(Field::parse(yaml));
} catch (const config::SettingsError& error) {
  throw Error("{}: line {}: {}", origin, error.line, error.what());
}

std::vector<Manifest> parse_manifests(const std::string& yaml_list) {
  std::vector<Manifest> manifests;
  for (const Field& item : Field::parse(yaml_list).items()) manifests.push_back(read_manifest(item));
  return manifests;
}

std::string_view head_name(Head head) { return entry_of(head).name; }

std::string_view head_purpose(Head head) { return entry_of(head).purpose; }

bool detects_objects(Head head) { return head_purpose(head) == kDetectsObjects; }

std::string_view vocabulary_name(Head head) {
  if (head == Head::kWhisper) return "vocab.json";
  if (head == Head::kSiglip) return "tokenizer.json";
  return head == Head::kEntities ? "vocab.txt" : "";
}

}  // namespace saccade::inference
