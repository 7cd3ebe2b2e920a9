#pragma once

#include <optional>

#include "saccade/base/context.h"
#include "saccade/library/index/vector_index.h"
#include "saccade/library/match/descriptor.h"

namespace saccade::library {

/// An open library folder, for one thread at a time. Any number may be open on one folder, in any processes.
class Library {
 public:
  /// Throws if the folder is no library. All work on it, and any download of a model that it needs, is done in
  /// `context`.
  explicit Library(const Path& folder, Context context = {});
  /// Makes the library if the folder is missing or empty. `descriptor` is "sift" or an embedding model; empty leaves
  /// the choice to the library. Throws UsageError if the library was made with another.
  static void create(const Path& folder, const std::string& descriptor, const Context& context = {});

  [[nodiscard]] const Path& folder() const { return folder_; }
  [[nodiscard]] const Context& context() const { return context_; }
  store::Database& database() { return database_; }

  /// Empty if it is not set.
  std::string setting(const std::string& name);
  /// Loaded when first asked for.
  match::Descriptor& descriptor();

  /// In its folder: copies of the models and pictures that published pipelines need.
  static constexpr const char* kPipelineFolder = "pipelines";
  static constexpr const char* kDatabaseName = "library.db";

  /// The kinds of vector. Each names its table and its settings.
  static constexpr const char *kKeyframes = "keyframes", *kFaces = "faces", *kSubjects = "subjects";
  /// The model that makes a kind is settled once. Throws if it was settled otherwise.
  void settle_model(const std::string& kind, const std::string& model, const std::string& version, int dimensions);
  /// Null while no model is settled for the kind.
  index::VectorIndex* index_of(const std::string& kind);

 private:
  Library(const Path& folder, Context context, store::Database database);

  Path folder_;
  Context context_;
  store::Database database_;
  std::unique_ptr<match::Descriptor> descriptor_;
  std::map<std::string, index::VectorIndex> indexes_;
};

/// By name, or by its absolute path if it is not in the catalogue.
std::string name_to_store(const inference::Model& model);

}  // namespace saccade::library
