#include "saccade/library/pipeline/registry.h"

#include "saccade/base/error.h"
#include "saccade/library/files.h"

namespace saccade::pipeline {
namespace {

using output::Json;

/// MessagePack, since neither paths nor YAML need be UTF-8.
std::string packed_source(const Source& source) {
  Json json{{"yaml", source.yaml}, {"folder", source.place.folder.native()}, {"overrides", Json::object()}};
  for (const auto& [key, change] : source.overrides)
    json["overrides"][key] = {{"values", change.values}, {"folder", change.place.folder.native()}};
  std::string bytes;
  Json::to_msgpack(json, bytes);
  return bytes;
}

Source unpacked_source(const std::string& name, const std::string& bytes) {
  const Json json = Json::from_msgpack(bytes);
  Source source{.name = name, .yaml = json.at("yaml"), .place = {json.at("folder").get<std::string>()}};
  for (const auto& [key, change] : json.at("overrides").items())
    source.overrides[key] = {change.at("values"), {change.at("folder").get<std::string>()}};
  return source;
}

}  // namespace

FileLock Registry::lock() const {
  return {library_.folder() / "pipelines.lock",
          std::format("{}: its pipelines are being run or changed by another command; try again when that has ended",
                      library_.folder().string())};
}

void Registry::settle(Version& version) const {
  Source& source = version.source;
  source.origin = source.name;
  source.place.root =
      library_.folder() / library::Library::kPipelineFolder / std::format("{}.{}", source.name, version.number);
  for (auto& [key, change] : source.overrides) change.place.root = source.place.root;
}

std::vector<Version> Registry::versions() try {
  std::vector<Version> all;
  database_.run(
      "SELECT name, source, version, state, date, profile, share, since FROM pipelines ORDER BY name, version", {},
      [&](const store::Row& row) {
        const auto state = std::ranges::find(kStateNames, row.bytes(3)) - kStateNames.begin();
        all.push_back({unpacked_source(row.bytes(0), row.bytes(1)), static_cast<int>(row.integer(2)),
                       static_cast<Version::State>(std::min<ptrdiff_t>(state, kStateNames.size() - 1)),
                       Seconds(row.real(4)), Json::parse(row.bytes(5)), row.real(6), row.integer(7)});
        if (!is_name(all.back().source.name))
          throw Error("{}: a pipeline's name is damaged", library_.folder().string());
        settle(all.back());
      });
  return all;
} catch (const Json::exception&) {
  throw Error("{}: a stored pipeline is damaged", library_.folder().string());
}

std::optional<Version> Registry::find(const std::string& name, Version::State state) {
  for (const Version& version : versions()) {
    if (version.source.name == name && version.state == state) return version;
  }
  return std::nullopt;
}

SourcesByName Registry::sources(Version::State state) {
  SourcesByName available;
  for (const Version& version : versions()) {
    if (version.state == state) available[version.source.name] = version.source;
  }
  return available;
}

Version Registry::draft(Source source) {
  const int last = database_.integer("SELECT max(version) FROM pipelines WHERE name = ?", {source.name});
  Version version{
      .source = std::move(source), .number = last + 1, .date = std::chrono::system_clock::now().time_since_epoch()};
  settle(version);
  return version;
}

void Registry::copy_files(const Version& version, const std::map<Path, Path>& files) {
  const Path& root = version.source.place.root;
  remove_all(root);
  for (const auto& [original, actual] : files) {
    const Path copy = version.source.place.actual(original);
    create_directories(copy.parent_path());
    // Models are large, and mostly stay the same from version to version.
    const Path before = Path(root).replace_extension(std::to_string(version.number - 1)) / original.relative_path();
    std::error_code unlinked = std::make_error_code(std::errc::no_link);
    if (library::same_bytes(before, actual)) create_hard_link(before, copy, unlinked);
    if (unlinked) copy_file(actual, copy);
  }
}

void Registry::discard(const Version& version) {
  database_.run("DELETE FROM pipelines WHERE name = ? AND version = ?", {version.source.name, int64_t{version.number}});
  if (version.state == Version::State::kTrial)
    database_.run("DELETE FROM features WHERE name = ?", {trial_mark(version.source.name)});
  remove_all(version.source.place.root);
}

void Registry::store(const Version& version) {
  const std::string& name = version.source.name;
  if (version.state == Version::State::kPublished)
    database_.run("UPDATE pipelines SET state = 'earlier' WHERE name = ? AND state = 'published'", {name});
  database_.run(
      "INSERT OR REPLACE INTO pipelines VALUES (?, ?, ?, ?, ?, ?, '', ?, ?)",
      {name, int64_t{version.number}, kStateNames[static_cast<size_t>(version.state)], version.date.count(),
       store::Blob{packed_source(version.source)}, output::json_line(version.profile), version.share, version.since});
}

void Registry::note_signature(const std::string& name, const std::string& signature) {
  database_.run("UPDATE pipelines SET signature = ?2 WHERE name = ?1 AND state = 'published' AND signature != ?2",
                {name, signature});
}

}  // namespace saccade::pipeline
