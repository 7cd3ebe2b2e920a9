#pragma once

#include "saccade/library/match/thumbnail_sequence.h"
#include "saccade/library/operators/value.h"

namespace saccade::operators {

/// How each frame differs from the last that had such a change, by the thumbnails that `add` has stored of their video.
/// A thumbnail cannot show fine print, so a frame counts as changed every few seconds anyway.
std::vector<Change> changes_at(std::span<const Frame> frames, const match::ThumbnailSequence& thumbnails);

}  // namespace saccade::operators
