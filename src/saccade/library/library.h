#pragma once

#include <functional>
#include <optional>

#include "saccade/library/index/vector_index.h"
#include "saccade/library/match/descriptor.h"

namespace saccade::library {

/// What the work may use.
struct Means {
  int threads = 1;
  const StopFlag* stop = nullptr;
  /// Called for a model before it is loaded, to download it if need be.
  std::function<void(const inference::Model&)> install = [](const inference::Model&) {};

  [[nodiscard]] bool stopped() const { return stop != nullptr && stop->requested(); }
};

/// An open library folder, for one thread at a time. Any number may be open on one folder, in any processes.
class Library {
 public:
  /// Throws if the folder is no library.
  explicit Library(const Path& folder, Means means = {});
  /// Makes the library if the folder is missing or empty. `descriptor` is "sift" or an embedding model; empty leaves
  /// the choice to the library. Throws UsageError if the library was made with another.
  static void create(const Path& folder, const std::string& descriptor, const Means& means = {});

  [[nodiscard]] const Path& folder() const { return folder_; }
  [[nodiscard]] const Means& means() const { return means_; }
  store::Database& database() { return database_; }

  /// Empty if it is not set.
  std::string setting(const std::string& name);
  /// Loaded when first asked for.
  match::Descriptor& descriptor();

  /// In its folder: copies of the models and pictures that published pipelines need.
  static constexpr const char* kPipelineFolder = "pipelines";
  static constexpr const char* kDatabaseName = "library.db";

  /// The two kinds of vector. Each names its table and its settings.
  static constexpr const char *kKeyframes = "keyframes", *kFaces = "faces";
  /// The model that makes a kind is settled once. Throws if it was settled otherwise.
  void settle_model(const std::string& kind, const std::string& model, const std::string& version, int dimensions);
  /// Null while no model is settled for the kind.
  index::VectorIndex* index_of(const std::string& kind);

 private:
  Library(const Path& folder, Means means, store::Database database);

  Path folder_;
  Means means_;
  store::Database database_;
  std::unique_ptr<match::Descriptor> descriptor_;
  std::map<std::string, index::VectorIndex> indexes_;
};

/// By name, or by its absolute path if it is not in the catalogue.
std::string name_to_store(const inference::Model& model);

}  // namespace saccade::library
