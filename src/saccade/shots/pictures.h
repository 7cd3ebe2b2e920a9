#pragma once

#include <functional>

#include "saccade/base/context.h"
#include "saccade/base/files.h"
#include "saccade/shots/shot.h"

// Outputs that need a second reading of the video, at full quality.
namespace saccade::shots {

struct Rereading {
  std::string location;
  media::ReaderOptions options;
  Context context;
};

/// Gives the file for a shot, numbered from 1, with the ending given.
using ShotNamer = std::function<Path(size_t number, const std::string& ending)>;

/// Writes each keyframe as a JPEG if there is a `name`, and gives the storyboard's page if that is wanted.
std::string write_keyframes(const ShotList& list, const Rereading& source, const ShotNamer& name, bool storyboard);

/// Gives warnings of what they lack.
std::vector<std::string> write_clips(const ShotList& list, const Rereading& source, const ShotNamer& name, bool recode);

}  // namespace saccade::shots
