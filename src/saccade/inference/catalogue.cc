#include "saccade/inference/catalogue.h"

#include <algorithm>
#include <set>

#include "saccade/base/error.h"
#include "saccade/base/text.h"
#include "saccade/inference/built_in.h"
#include "saccade/inference/export_recognition.h"
#include "saccade/inference/whisper_export.h"

namespace saccade::inference {
namespace {

namespace fs = std::filesystem;

constexpr const char* kManifestName = "model.yaml";
constexpr size_t kLargestManifest = 1U << 20U;
constexpr size_t kLargestModelFile = size_t{2000} << 20U;  // protobuf's own limit

std::vector<Manifest> catalogue() {
  return parse_manifests(
#include "catalogue.yaml.inc"
#include "scene_catalogue.yaml.inc"
  );
}

/// In the order searched. Downloads go to the last.
std::vector<Path> model_folders() {
  std::vector<Path> folders{cache_folder() / "models"};
  if (const auto own = environment("SACCADE_MODELS")) folders.insert(folders.begin(), *own);
  return folders;
}

bool is_file(const Path& path) {
  std::error_code unreadable;
  return fs::is_regular_file(path, unreadable);
}

Model from_manifest(const Path& path) {
  Manifest manifest = parse_manifest(read_file(path, kLargestManifest), path.string());
  const Path named = path.filename() == kManifestName ? fs::absolute(path).parent_path().filename() : path.stem();
  if (manifest.name.empty()) manifest.name = named.string();
  manifest.source.reset();  // only the catalogue's models are fetched
  Path file = path.parent_path() / manifest.model_file;
  if (const Path twin = Path(path).replace_extension(".onnx");
      manifest.model_file == Manifest().model_file && is_file(twin)) {
    file = twin;
  }
  return {std::move(manifest), file, path};
}

Model from_onnx(const Path& path) {
  const Path manifest = Path(path).replace_extension(".yaml");
  if (!is_file(manifest)) return {recognise_export(path), path};
  return {from_manifest(manifest).manifest, path, manifest};
}

}  // namespace

std::string Model::read() const {
  return built_in() ? std::string(built_in_detector()) : read_file(file, kLargestModelFile);
}

Model find_model(const std::string& name_or_path) {
  const std::vector<Manifest> known = catalogue();
  const auto entry = std::ranges::find(known, lower(name_or_path), &Manifest::name);
  const std::string& name = entry != known.end() ? entry->name : name_or_path;
  for (const Path& folder : model_folders()) {
    if (is_file(folder / name / kManifestName)) return from_manifest(folder / name / kManifestName);
    if (entry != known.end() && is_file(folder / name / "model.onnx")) return {*entry, folder / name / "model.onnx"};
  }
  if (name == kBuiltInDetector) return {*entry};
  if (entry != known.end()) return {*entry, model_folders().back() / name / "model.onnx"};

  const Path path = name_or_path;
  if (is_file(path / kManifestName)) return from_manifest(path / kManifestName);
  if (is_file(path)) return lower(path.extension().string()) == ".onnx" ? from_onnx(path) : from_manifest(path);
  for (const Path& folder : model_folders()) {
    if (is_file(folder / name / "model.onnx")) return from_onnx(folder / name / "model.onnx");
  }
  throw Error("{}: no such model or manifest; 'saccade models list' shows the known ones", name_or_path);
}

std::string version_of(const Model& model) {
  const Manifest& manifest = model.manifest;
  return std::format("{} {:.12}", manifest.name, manifest.source ? manifest.source->sha256 : sha256(model.read()));
}

std::string identity_of(const Model& model) {
  const Manifest& manifest = model.manifest;
  const InputContract& input = manifest.input;
  const Size size = input.size.value_or(Size());
  std::string facts = std::format("{} {} {} {} {} {} {} {}x{}\n", head_name(manifest.head), manifest.confidence,
                                  static_cast<int>(manifest.scores), input.bgr, input.range, input.stretch,
                                  input.any_size, size.width, size.height);
  for (size_t c = 0; c < 3; ++c) facts += std::format("{} {}\n", input.mean[c], input.deviation[c]);
  facts += join(manifest.classes, "\n") + "\n";
  if (manifest.source) {
    facts += manifest.source->sha256 + manifest.source->vocabulary_sha256 + manifest.source->exporter;
  } else {
    facts += sha256(model.read());
    if (!vocabulary_name(manifest.head).empty()) facts += sha256(read_file(model.vocabulary_file(), kLargestModelFile));
    if (manifest.head == Head::kWhisper)
      facts += sha256(read_file(model.file.parent_path() / kWhisperDecoderFile, kLargestModelFile));
  }
  if (!model.manifest_file.empty()) facts += read_file(model.manifest_file, kLargestManifest);
  return std::format("{:.12}", sha256(facts));
}

void require_head(const Model& model, Head head) {
  if (model.manifest.head == head) return;
  throw UsageError("{}: {}, but a model that {} is needed, with 'head: {}'", model.manifest.name,
                   head_purpose(model.manifest.head), head_purpose(head), head_name(head));
}

std::vector<Model> list_models(std::vector<std::string>& warnings) {
  std::vector<std::string> names;
  for (const Manifest& entry : catalogue()) names.push_back(entry.name);
  std::set<std::string> own;
  for (const Path& folder : model_folders()) {
    std::error_code missing;
    for (const fs::directory_entry& item : fs::directory_iterator(folder, missing)) {
      const std::string name = item.path().filename().string();
      if (is_file(item.path() / kManifestName) && std::ranges::count(names, name) == 0) own.insert(name);
    }
  }
  names.insert(names.end(), own.begin(), own.end());

  std::vector<Model> models;
  for (const std::string& name : names) {
    try {
      models.push_back(find_model(name));
      models.back().manifest.name = name;
    } catch (const Error& error) {
      warnings.emplace_back(error.what());
    }
  }
  return models;
}

}  // namespace saccade::inference
