#pragma once

#include "saccade/inference/embedder.h"
#include "saccade/inference/face_finder.h"
#include "saccade/library/retrieval.h"

namespace saccade::library {

/// The faces in a video. One that stays much the same is listed once, for as long as it does.
struct FaceTracks {
  struct Face {
    TimeSpan span;
    std::vector<float> vector;
  };
  std::vector<Face> faces;
  Seconds duration{};
};

/// Finds, stores and looks up faces. The library must outlive it.
class FaceIndex {
 public:
  /// With the model that the library's faces were described by. Throws if it has none.
  explicit FaceIndex(Library& library);
  /// For adding. An empty `model` is the library's, or else the default.
  FaceIndex(Library& library, const std::string& model);

  /// Looks once a second. For any thread. Throws on a stop.
  /// Of a `query` with no clear face, a doubtful one is taken.
  FaceTracks detect(const std::string& location, bool query = false);
  /// Replaces those that the resource had.
  void store(int64_t resource, const FaceTracks& tracks);
  [[nodiscard]] bool has_stored(int64_t resource) const;
  /// `among` is a sorted list of the only stored faces to consider.
  std::vector<Hit> find(const FaceTracks& tracks, const std::vector<int64_t>* among);

 private:
  FaceIndex(Library& library, const inference::Model& model);
  std::vector<float> describe(const Frame& frame, const inference::Face& face);

  Library& library_;
  bool siglip_;
  double clear_score_;  ///< Of a face, by the finder's manifest.
  std::string version_;
  inference::FaceFinder finder_;
  inference::Embedder embedder_;
};

}  // namespace saccade::library
