#pragma once

#include "saccade/library/library.h"

// What is stored of a video's or picture's look.
namespace saccade::library {

struct Resource {
  int64_t id = 0;
  bool finished = false;  ///< Else it was only skimmed.
  bool panorama = false;
  Seconds duration{};
};

/// `views` are described, and the first is the whole picture. Gives the id. Must be in a transaction that also gives
/// the resource a location.
int64_t write_resource(store::Database& database, std::span<const match::ExtractedView> views, bool finished);

struct StoredView {
  Resource resource;
  int number = 0;  ///< 0 for the whole picture.
  match::View view;
};
/// Throws if it is missing or damaged.
StoredView read_view(store::Database& database, int64_t id);
/// A stored keyframe with its landmarks alone, and its view's aspect.
std::pair<match::Keyframe, double> read_landmarks(store::Database& database, int64_t keyframe);
/// The id of its whole picture's view, or 0.
int64_t main_view_of(store::Database& database, int64_t resource);

/// A finished resource of which `view` is a plain copy, going by the coarse fingerprint.
std::optional<int64_t> recognise(store::Database& database, const match::View& view, bool panorama);

int64_t count_unfinished(store::Database& database);

int64_t milliseconds_in(Seconds time);

}  // namespace saccade::library
