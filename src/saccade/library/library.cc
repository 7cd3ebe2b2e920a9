#include "saccade/library/library.h"

#include <dirent.h>
#include <sys/file.h>

#include <random>

#include "saccade/base/error.h"
#include "saccade/base/text.h"
#include "saccade/inference/pull.h"

namespace saccade::library {
namespace {

store::Database open_database(const Path& folder) {
  static constexpr std::array kMigrations{
#include "schema.sql.inc"
      ,
#include "schema_3.sql.inc"
  };
  // SQLite does not wait for another process that is turning a new file over to its write-ahead log.
  const std::unique_ptr<DIR, int (*)(DIR*)> turn(opendir(folder.c_str()), closedir);
  if (turn) flock(dirfd(turn.get()), LOCK_EX);
  return {folder / Library::kDatabaseName,
          {.application_id = 0x5363'4C62,
           .migrations = kMigrations,
           .first_version = 2,
           .patience = 10min,
           .page_bytes = 2048,
           .keep_log = true}};
}

Path existing_library(const Path& folder) {
  if (std::error_code unreadable; !is_regular_file(folder / Library::kDatabaseName, unreadable))
    throw Error("{}: is not a library; 'saccade add' makes one", folder.string());
  return folder;
}

/// So that a forgotten argument does not turn a folder of videos into a library.
void make_folder(const Path& folder) {
  std::error_code failure;
  if (exists(folder, failure) && !is_directory(folder, failure))
    throw UsageError("{}: is a file; name the library's folder first, and then what to add", folder.string());
  create_directories(folder, failure);
  if (failure) throw Error("{}: {}", folder.string(), failure.message());
  for (const Path& entry : std::filesystem::directory_iterator(folder)) {
    const std::string name = entry.filename();
    if (!name.starts_with('.') && name != "lost+found" && !exists(folder / Library::kDatabaseName))
      throw UsageError("{}: is not a library, and not empty; name the library's folder first, and then what to add",
                       folder.string());
  }
}

std::unique_ptr<match::Descriptor> load_descriptor(const std::string& name, const Context& context) {
  if (name.empty() || name == match::kSiftName) return match::sift_descriptor();
  const inference::Model model = inference::find_model(name);
  if (model.manifest.head != inference::Head::kEmbedding)
    throw UsageError("{}: {}, and is no descriptor", name, head_purpose(model.manifest.head));
  pull_if_missing(model, context);
  return match::neural_descriptor(model, context.threads);
}

}  // namespace

std::string name_to_store(const inference::Model& model) {
  return model.manifest_file.empty() ? model.manifest.name : canonical(model.manifest_file).string();
}

Library::Library(const Path& folder, Context context)
    : Library(folder, std::move(context), open_database(existing_library(folder))) {}

Library::Library(const Path& folder, Context context, store::Database database)
    : folder_(canonical(folder)), context_(std::move(context)), database_(std::move(database)) {}

void Library::create(const Path& folder, const std::string& descriptor, const Context& context) {
  const bool plain = descriptor.empty() || lower(descriptor) == match::kSiftName;
  const std::string name = plain ? match::kSiftName : name_to_store(inference::find_model(descriptor));
  make_folder(folder);
  Library library(folder, context, open_database(folder));
  const std::string settled = library.setting(std::format("{}.model", kKeyframes));
  if (settled == name || (descriptor.empty() && !settled.empty())) return;
  if (!settled.empty())
    throw UsageError("{}: was made with the descriptor {}; make another library for {}", folder.string(), settled,
                     name);
  const match::Descriptor::Traits traits = load_descriptor(name, context)->traits();
  library.settle_model(kKeyframes, name, traits.version, traits.dimensions);
}

std::string Library::setting(const std::string& name) {
  std::string value;
  database_.run("SELECT value FROM settings WHERE name = ?", {name},
                [&](const store::Row& row) { value = row.bytes(0); });
  return value;
}

void Library::settle_model(const std::string& kind, const std::string& model, const std::string& version,
                           int dimensions) {
  if (setting(kind + ".version").empty()) {
    database_.run(
        "INSERT OR IGNORE INTO settings VALUES (?1 || '.model', ?2), (?1 || '.version', ?3), (?1 || '.dimensions', "
        "?4), (?1 || '.id', ?5)",
        {kind, model, version, std::to_string(dimensions), std::to_string(std::random_device()())});
  }
  if (const std::string settled = setting(kind + ".version"); settled != version) {
    throw Error("{}: its {} were described by {}, and cannot be compared with those of {}", folder_.string(), kind,
                settled, version);
  }
}

match::Descriptor& Library::descriptor() {
  if (!descriptor_) {
    const std::string name = setting(std::format("{}.model", kKeyframes));
    std::unique_ptr<match::Descriptor> loaded = load_descriptor(name, context_);
    // A library whose first add was cut short may have none yet, and the next add chooses it.
    if (!name.empty()) settle_model(kKeyframes, name, loaded->traits().version, loaded->traits().dimensions);
    descriptor_ = std::move(loaded);
  }
  return *descriptor_;
}

index::VectorIndex* Library::index_of(const std::string& kind) {
  if (!indexes_.contains(kind)) {
    const std::optional<double> dimensions = to_number(setting(kind + ".dimensions"));
    if (!dimensions) return nullptr;
    indexes_.try_emplace(
        kind, database_,
        index::IndexSpec{kind, static_cast<int>(*dimensions), folder_ / (kind + ".index"), setting(kind + ".id")});
  }
  return &indexes_.at(kind);
}

}  // namespace saccade::library
