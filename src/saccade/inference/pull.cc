#include "saccade/inference/pull.h"

#include <algorithm>
#include <mutex>

#include "saccade/base/error.h"
#include "saccade/base/text.h"
#include "saccade/inference/bert_export.h"
#include "saccade/inference/detr_export.h"
#include "saccade/inference/dinov2_export.h"
#include "saccade/inference/resnet_export.h"
#include "saccade/inference/scene_network.h"
#include "saccade/inference/siglip_export.h"
#include "saccade/inference/whisper_export.h"
#include "saccade/net/download.h"

namespace saccade::inference {
namespace {

namespace fs = std::filesystem;

Path hub_home() { return environment("HF_HOME").value_or((cache_folder().parent_path() / "huggingface").string()); }

std::string under(std::string base, const std::string& path) {
  while (base.ends_with('/')) base.pop_back();
  return base + "/" + path;
}

/// Whether one of Hugging Face's switches, such as HF_HUB_OFFLINE, is on.
bool hub_switch(const char* variable) {
  const std::string value = lower(environment(variable).value_or(""));
  return value == "1" || value == "on" || value == "yes" || value == "true";
}

Seconds hub_timeout(const char* variable, Seconds otherwise) {
  return Seconds(to_number(environment(variable).value_or("")).value_or(otherwise.count()));
}

/// The file as Hugging Face's own clients would have cached it.
std::optional<std::string> from_hub_cache(const Source& source) {
  if (source.hub.empty()) return std::nullopt;
  std::string repository = "models--" + source.hub;
  repository.replace(repository.find('/'), 1, "--");
  const Path cache = environment("HF_HUB_CACHE").value_or((hub_home() / "hub").string());
  const Path file = cache / repository / "snapshots" / source.revision / source.file;
  std::error_code missing;
  if (fs::file_size(file, missing) != source.bytes) return std::nullopt;
  std::string bytes = read_file(file, source.bytes);
  return sha256(bytes) == source.sha256 ? std::optional(std::move(bytes)) : std::nullopt;
}

net::Download plan_download(const Source& source) {
  net::Download download{.url = source.url, .limit_bytes = source.bytes};
  if (source.hub.empty()) {
    if (const auto mirror = environment("SACCADE_MODEL_MIRROR")) {
      download.url = under(*mirror, Path(source.url).filename().string());
    }
    return download;
  }
  if (hub_switch("HF_HUB_OFFLINE")) throw Error("it is not in Hugging Face's cache, and HF_HUB_OFFLINE is set");
  download.url = under(environment("HF_ENDPOINT").value_or("https://huggingface.co"),
                       std::format("{}/resolve/{}/{}", source.hub, source.revision, source.file));
  download.connect_timeout = hub_timeout("HF_HUB_ETAG_TIMEOUT", download.connect_timeout);
  download.stall_timeout = hub_timeout("HF_HUB_DOWNLOAD_TIMEOUT", download.stall_timeout);
  if (!hub_switch("HF_HUB_DISABLE_IMPLICIT_TOKEN")) download.bearer_token = environment("HF_TOKEN");
  return download;
}

std::string fetch_checked(const Model& model, const Source& source, Context context) try {
  if (std::optional<std::string> cached = from_hub_cache(source)) return std::move(*cached);
  net::Download download = plan_download(source);
  download.stage = model.manifest.name;
  if (hub_switch("HF_HUB_DISABLE_PROGRESS_BARS")) context.on_progress = nullptr;
  std::string bytes = net::fetch(download, context);
  if (sha256(bytes) != source.sha256) throw Error("{}: its checksum is wrong", without_secrets(download.url));
  return bytes;
} catch (const Error& error) {
  const bool usable_as_it_is = source.exporter.empty() && source.vocabulary_sha256.empty();
  throw Error("cannot download {}: {}{}", model.manifest.name, error.what(),
              usable_as_it_is ? std::format("; you can also save that file as {}", model.file.string()) : "");
}

Source vocabulary_source(const Manifest& manifest) {
  Source source = *manifest.source;
  source.file = vocabulary_name(manifest.head);
  source.sha256 = source.vocabulary_sha256;
  source.bytes = source.vocabulary_bytes;
  return source;
}

std::string export_onnx(const Manifest& manifest, std::string_view weights) {
  const std::string& exporter = manifest.source->exporter;
  if (exporter == "detr-resnet-50") return export_detr_resnet50(weights);
  if (exporter == "dinov2-small") return export_dinov2_small(weights, manifest.input.size.value_or(Size()));
  if (exporter == "resnet18") return export_resnet18(weights);
  if (exporter == "scene") return export_scene_network(weights, manifest.name);
  if (exporter == "siglip") return export_siglip_pictures(weights);
  if (exporter == "whisper") return export_whisper_encoder(weights);
  if (exporter == "bert-tagger") return export_bert_tagger(weights);
  throw Error("{}: no export is named {}", manifest.name, quote(exporter));
}

void install_weights(const Model& model, std::string_view weights, const Context& context) {
  const Source& source = *model.manifest.source;
  std::vector<std::pair<Path, std::string>> files;
  if (source.vocabulary_bytes > 0)
    files.emplace_back(model.vocabulary_file(), fetch_checked(model, vocabulary_source(model.manifest), context));
  if (source.exporter == "whisper")
    files.emplace_back(model.file.parent_path() / kWhisperDecoderFile, export_whisper_decoder(weights));
  if (source.exporter == "siglip")
    files.emplace_back(model.file.parent_path() / kSiglipTextFile, export_siglip_text(weights));
  // This one comes last, since a model that has it counts as installed.
  files.emplace_back(model.file, source.exporter.empty() ? std::string(weights) : export_onnx(model.manifest, weights));
  std::error_code reported_by_the_write;
  fs::create_directories(model.file.parent_path(), reported_by_the_write);
  for (const auto& [file, bytes] : files) write_file(file, bytes);
}

}  // namespace

std::string fetch_weights(const Model& model, const Context& context) {
  const Manifest& manifest = model.manifest;
  if (!manifest.source) throw Error("{}: no such file", model.file.string());
  const double megabytes = manifest.source->bytes / 1e6;
  context.report({kDownloadNotice, {}, std::format("{} ({:.1f} MB, {})", manifest.name, megabytes, manifest.licence)});
  return fetch_checked(model, *manifest.source, context);
}

void pull_if_missing(std::span<const Model> models, const Context& context) {
  static std::mutex one_download;
  if (std::ranges::all_of(models, &Model::installed)) return;
  const std::scoped_lock lock(one_download);
  std::string weights;
  for (const Model& model : models) {
    if (model.installed()) continue;
    const std::optional<Source>& source = model.manifest.source;
    if (!source || sha256(weights) != source->sha256) weights = fetch_weights(model, context);
    install_weights(model, weights, context);
  }
}

}  // namespace saccade::inference
