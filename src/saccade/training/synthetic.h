#pragma once

#include "saccade/adapt/subject.h"
#include "saccade/training/recording.h"

namespace saccade::training {

/// A made-up scene under a made-up detector, each different: roads and squares to count in, or dancers.
Recording synthetic_recording(adapt::Task task, const adapt::Grid& grid, uint32_t number);

}  // namespace saccade::training
