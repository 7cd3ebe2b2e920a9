#pragma once

#include "saccade/base/frame.h"
#include "saccade/library/library.h"

namespace saccade::library {

/// The few parts of a query, from 0 to 1, that most likely show something in the library: a picture in a picture, a
/// panel, or a filmed screen. Windows of the samples are looked up, and their landmarks say where the stored frame
/// lies.
std::vector<Box> find_insets(Library& library, std::span<const Frame> samples, const std::vector<int64_t>* among);

}  // namespace saccade::library
