#include "saccade/counting/study/card.h"

#include "saccade/base/error.h"
#include "saccade/base/text.h"
#include "saccade/counting/study/exports.h"

namespace saccade::study {
namespace {

using output::Json;

Json method_json(const Method& method) {
  Json json = Json::object();
  if (!method.model.empty()) json["model"] = method.model;
  if (!method.configuration.empty()) json["fixed"] = method.configuration;
  if (method.accuracy) json["accuracy"] = *method.accuracy;
  if (method.confidence) json["confidence"] = *method.confidence;
  if (method.frames_per_second) json["fps"] = *method.frames_per_second;
  return json;
}

Method method_for(TrackStore& store, const Method& asked) {
  const Json stored = store.get("method");
  if (stored.is_null() || store.chunks().empty()) return asked;
  const auto number = [&](const char* key) {
    return stored.contains(key) ? std::optional(stored.at(key).get<double>()) : std::nullopt;
  };
  Method method{stored.value("model", ""), stored.value("fixed", ""), number("accuracy"), number("confidence"),
                number("fps")};
  if (asked == Method() || asked == method) return method;
  std::vector<std::string> options;
  for (const auto& [key, value] : stored.items()) options.push_back(std::format("--{} {}", key, value.dump()));
  throw UsageError("{}: its tracks were made with {}. For other settings, give --tracks another name",
                   store.path().string(), options.empty() ? "the default settings" : join(options, " "));
}

bool are_the_same_files(const std::vector<SourceFile>& a, const std::vector<SourceFile>& b) {
  return std::ranges::equal(a, b, {}, &SourceFile::key, &SourceFile::key);
}

/// Lists the files and their dating in the store, once they have proved to make a recording.
FileSequence arrange_card(TrackStore& store, const CardOptions& options, const Method& method, const Context& context) {
  const std::vector<SourceFile> before = store.files(true);
  media::ReaderOptions reading = options.reading;
  reading.rate = method.frames_per_second;
  const bool same_rate =
      store.get("method").is_null() || store.get("method").value("fps", 0.0) == reading.rate.value_or(0);
  const std::vector<SourceFile> files =
      options.paths.empty()
          ? before
          : survey_files(options.paths, same_rate ? store.files(false) : std::vector<SourceFile>(), reading, context);
  if (files.empty())
    throw UsageError("{}: has no recording yet; name its files or their folder", store.path().string());

  const Json remembered = store.get("dating"),
             typed{{"start_time", options.start_time}, {"in_order", options.in_order}};
  const bool is_typed = !options.start_time.empty() || options.in_order;
  const Json dating = !is_typed && remembered.is_object() && are_the_same_files(files, before) ? remembered : typed;
  const std::string start = dating.value("start_time", "");
  FileSequence sequence = sequence_of(
      files, {start.empty() ? std::nullopt : std::optional(Calendar::parse(start)), dating.value("in_order", false)});
  if (!is_typed && remembered.is_object() && dating != remembered)
    sequence.warnings.emplace_back("the files have changed, so the earlier --start-time and --in-order no longer hold");
  store.list(files);
  store.set("dating", dating);
  store.set("method", method_json(method));
  return sequence;
}

}  // namespace

OpenedCard open_card(const Path& tracks, const CardOptions& options, const Context& context) {
  if (options.paths.empty() && !std::filesystem::exists(tracks))
    throw UsageError("{}: there is no such file; to make it, name the recording's files or their folder",
                     tracks.string());
  const auto store = std::make_shared<TrackStore>(tracks);
  const Method method = method_for(*store, options.method);
  FileSequence sequence = arrange_card(*store, options, method, context);

  AnalysisWork work;
  const std::map<std::string, std::vector<Chunk>> chunks = store->chunks();
  if (const std::vector<Part> parts = plan_parts(sequence, unanalysed(sequence, chunks)); !parts.empty()) {
    AnalysisOptions analysis = options.prepare(method);
    analysis.reading = options.reading;
    analysis.reading.rate = method.frames_per_second;
    const std::vector<std::string> classes = analysis.make_detector()->traits().classes.names;
    if (!chunks.empty() && store->get("classes") != Json(classes))
      throw Error("{}: its tracks were made by a model with other classes; give --tracks another name",
                  tracks.string());
    options.check_classes(classes);
    store->set("classes", classes);
    work = analyse_parts(sequence, parts, analysis, *store, context);
  }
  const Json classes = store->get("classes");
  if (!classes.is_array()) throw Error("{}: is too short to count", sequence.files.front().source.path.string());
  return {std::make_shared<FileRecording>(std::move(sequence), classes, store), work};
}

void describe_card(const OpenedCard& card, const Results& results, Json& report, std::vector<std::string>& warnings) {
  const FileSequence& sequence = card.recording->sequence();
  Json files = Json::array(), overlaps = Json::array();
  Seconds repeated{};
  const auto about = [&](const Path& file, TimeSpan span) {
    Json json{{"path", file.string()}};
    json.update(span_json(span, results.facts()));
    return json;
  };
  for (const PlacedFile& file : sequence.files) files.push_back(about(file.source.path, file.used()));
  for (const auto& [file, span] : sequence.overlaps) {
    overlaps.push_back(about(file, span));
    repeated += span.length();
  }
  report.update({{"files", files},
                 {"overlaps", overlaps},
                 {"dated_by", sequence.dated_by.empty() ? Json() : Json(sequence.dated_by)},
                 {"analysed_seconds", output::rounded(card.work.analysed)},
                 {"gflops", output::rounded(card.work.gflops, 3)}});
  if (const Spans& gaps = results.facts().gaps; !gaps.empty()) {
    warnings.push_back(std::format(
        "the recording has {} gap{}, of {} in all, the first at {}; what is missing is not counted as empty road",
        gaps.size(), gaps.size() == 1 ? "" : "s", clock_text(length_of(gaps)), results.when(gaps.front().start)));
  }
  if (!overlaps.empty()) {
    warnings.push_back(
        std::format("the files overlap by {} in all, first in {}; that is counted once. If the camera's clock was set "
                    "back, use --in-order",
                    clock_text(repeated), sequence.overlaps.front().file.filename().string()));
  }
}

}  // namespace saccade::study
