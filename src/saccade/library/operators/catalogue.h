#pragma once

#include "saccade/library/operators/kind.h"

namespace saccade::operators {

/// Every operator.
const std::vector<Kind>& kinds();
/// Null if there is none of that name.
const Kind* find_kind(std::string_view name);

Kind sampler_kind();
Kind class_kind();
Kind clarity_kind();
Kind layout_kind();
Kind objects_kind();
Kind faces_kind();
Kind count_kind();
Kind classify_kind();
Kind embed_kind();
Kind ocr_kind();
Kind logo_kind();
Kind speech_kind();
Kind entities_kind();
Kind select_kind();
Kind merge_kind();
Kind any_kind();
Kind threshold_kind();

}  // namespace saccade::operators
