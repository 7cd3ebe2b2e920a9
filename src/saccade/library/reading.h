#pragma once

#include "saccade/base/context.h"
#include "saccade/image/cube_faces.h"
#include "saccade/library/fields.h"
#include "saccade/library/match/view_extractor.h"

namespace saccade::library {

inline constexpr Seconds kLongestVideo = 12h;

struct ReadingOptions {
  bool colour = false;
  bool query = false;  ///< Its keyframes are the denser, the shorter it is.
  /// Further views to cut from a 360-degree picture.
  std::vector<image::Heading> headings;
  /// If there are any, the views are of the frames that these make, and there is none of the whole picture.
  std::vector<std::function<Frame(const Frame&)>> retouchings;
};

/// The six faces of a cube; with `turns` over 1, also those of cubes turned to angles in between.
std::vector<image::Heading> cube_headings(int turns = 1);

/// What one pass over a file gives.
struct Reading {
  std::vector<match::ExtractedView> views;  ///< The whole picture, then one for each heading.
  Fields fields;                            ///< Of this file: its size, codec, clarity and so on.
  std::vector<std::string> warnings;
  std::vector<Frame> samples;  ///< Only of a query: a few small frames, spread over it.

  [[nodiscard]] Seconds duration() const { return views.front().view.duration; }
};

/// Both throw if the file cannot be read, and on a stop.
Reading read_whole(const std::string& location, const ReadingOptions& options, const Context& context);
/// Only a few frames, found by seeking. It has no views but the whole picture.
Reading read_skimming(const Path& file, const ReadingOptions& options, const Context& context);

}  // namespace saccade::library
