#pragma once

#include "saccade/counting/sampling/stream_spec.h"
#include "saccade/counting/training/recording.h"

namespace saccade::training {

/// A made-up scene under a made-up detector, each different: roads and squares to count in, or dancers.
Recording synthetic_recording(sampling::Task task, const sampling::Grid& grid, uint32_t number);

}  // namespace saccade::training
