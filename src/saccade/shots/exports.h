#pragma once

#include "saccade/base/files.h"
#include "saccade/output/json.h"
#include "saccade/shots/shot.h"

// A list of shots as text, in the formats that docs/shots.md describes.
namespace saccade::shots {

output::Json shots_json(const ShotList& list);
std::string shots_summary(const ShotList& list);
/// "cut", or such as "dissolve, 1.2 s". Empty for the first.
std::string transition_text(const Shot& shot);

std::string scene_csv(const ShotList& list);

/// For the format that the name's ending says. Throws UsageError if it says none.
using ListWriter = std::string (*)(const ShotList&);
ListWriter chapters_writer(const Path& name);

std::string edl(const ShotList& list);
std::string otio(const ShotList& list);
/// What an editor should know of those two.
std::vector<std::string> timeline_warnings(const ShotList& list);

}  // namespace saccade::shots
