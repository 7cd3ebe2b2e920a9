#pragma once

#include "saccade/inference/staged_detector.h"

namespace saccade::fleet {

/// Without loss, by a range coder whose odds adapt to each channel and to the cells beside.
std::string encode_cut(inference::CutCode code);
/// Damage gives other values, all in range.
inference::CutCode decode_cut(std::string_view bytes, Size size);

}  // namespace saccade::fleet
