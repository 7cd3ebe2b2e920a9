#pragma once

#include "saccade/library/library.h"
#include "saccade/library/pipeline/source.h"
#include "saccade/output/json.h"

namespace saccade::pipeline {

/// A pipeline as it was published, or put on trial.
struct Version {
  /// One that a rollback has left behind is undone, and later rollbacks pass over it.
  enum class State { kPublished, kTrial, kEarlier, kUndone };

  Source source;
  int number = 0;
  State state = State::kEarlier;
  Seconds date{};  ///< In Unix time.
  output::Json profile = output::Json::object();
  /// A trial takes this share of the resources that are added after the one numbered `since`.
  double share = 0;
  int64_t since = 0;

  [[nodiscard]] bool runs() const { return state == State::kPublished || state == State::kTrial; }
};
inline constexpr std::array kStateNames{"published", "trial", "earlier", "undone"};

/// A library's pipelines. Each has at most one published version, and one on trial.
class Registry {
 public:
  explicit Registry(library::Library& library) : library_(library), database_(library.database()) {}

  /// Whoever changes pipelines or makes features holds this. Throws if another does.
  [[nodiscard]] FileLock lock() const;

  /// By name, then by number.
  std::vector<Version> versions();
  std::optional<Version> find(const std::string& name, Version::State state);
  SourcesByName sources(Version::State state = Version::State::kPublished);

  /// The next version of `source`. It is not yet stored: discard() or store() it.
  Version draft(Source source);
  /// Gives it its own copies of a Feature's files.
  static void copy_files(const Version& version, const std::map<Path, Path>& files);
  /// Also one that is stored. What it made is left.
  void discard(const Version& version);
  /// A published one takes the place of the last. Must be in a transaction.
  void store(const Version& version);

  /// Tells searches which features are up to date.
  void note_signature(const std::string& name, const std::string& signature);

 private:
  /// Points the source at the version's own files.
  void settle(Version& version) const;

  library::Library& library_;
  store::Database& database_;
};

/// The feature under which it is noted that a trial has seen a file.
inline std::string trial_mark(const std::string& name) { return "trial:" + name; }

}  // namespace saccade::pipeline
