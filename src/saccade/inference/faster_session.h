#pragma once

#include <functional>

#include "saccade/base/clock.h"
#include "saccade/inference/runtime.h"

namespace saccade::inference {

/// Times both sessions on its first input, and keeps the faster. If `open_rival` or the rival throws, that is `usual`.
std::unique_ptr<Session> faster_of(std::unique_ptr<Session> usual,
                                   const std::function<std::unique_ptr<Session>()>& open_rival,
                                   const Clock& clock = real_clock());

}  // namespace saccade::inference
