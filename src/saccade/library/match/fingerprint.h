#pragma once

#include "saccade/library/match/evidence_options.h"
#include "saccade/library/match/view.h"

// The coarse test for a copy that was only scaled, recoloured, framed or stamped.
namespace saccade::match {

/// The view's own fingerprint, then those that such a copy could have. It is taken from the middle of the picture,
/// where watermarks seldom are.
std::vector<uint32_t> fingerprints_near(const View& view);

/// Whether the two are alike from end to end, just as they lie. It needs no keyframes.
bool is_plain_copy(const View& query, const View& candidate, const EvidenceOptions& options = {});

}  // namespace saccade::match
