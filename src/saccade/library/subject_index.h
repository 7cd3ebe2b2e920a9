#pragma once

// Finding pictures and videos by what they show, in plain words.

#include "saccade/inference/embedder.h"
#include "saccade/library/library.h"
#include "saccade/library/locations.h"
#include "saccade/library/text_search.h"

namespace saccade::library {

/// Describes files with a text-and-picture model. The library must outlive it.
class SubjectIndexer {
 public:
  /// Downloads the model if it is missing.
  explicit SubjectIndexer(Library& library);

  struct Subject {
    TimeSpan span;
    std::vector<float> vector;
  };
  /// Of a picture, or of a frame wherever a video comes to show something else. Throws if it cannot be read, and on a
  /// stop.
  std::vector<Subject> describe(const Location& location);
  void store(int64_t resource, std::span<const Subject> subjects);
  [[nodiscard]] bool has_stored(int64_t resource) const;

 private:
  SubjectIndexer(Library& library, const inference::Model& model);

  Library& library_;
  std::string version_;
  inference::Embedder embedder_;
};

/// The locations that seem to show `text`, each with its best stretch, and a score from 0 to 1. Empty if the library
/// has no subjects.
std::map<int64_t, Snippet> locations_showing(Library& library, const std::string& text);

}  // namespace saccade::library
