#pragma once

#include "saccade/fleet/service.h"
#include "saccade/inference/service.h"

namespace saccade::fleet {

struct OffloadOptions {
  std::string node;  ///< On which the server runs.
  Seconds latency = 0.5s;
  // What to plan for. Frames of any size and rate are run.
  double rate = 5;
  Size size{416, 256};
};

/// The fleet as one more runtime: a detector sends its input to a chain of partitions and waits for the
/// outputs. Whenever there is no chain, or it does not answer, the frame is run here. It waits up to half a minute for
/// the first chain. The service and the flag must outlive it, and one thread at a time may use it.
std::shared_ptr<inference::NetworkHost> detector_host_on(Service& service, const std::string& camera,
                                                         const std::string& model, const OffloadOptions& options,
                                                         const StopFlag& stop);

}  // namespace saccade::fleet
