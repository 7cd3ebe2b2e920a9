#include <format>

#include "saccade/base/text.h"
#include "saccade/cli/commands.h"
#include "saccade/cli/console.h"
#include "saccade/watch/track_file.h"

namespace saccade::cli {

void track(const TrackArguments& arguments, bool json) {
  const watch::TrackOptions options{.frames_per_second = arguments.fps,
                                    .frame = parse_size(arguments.size),
                                    .confidence = arguments.confidence,
                                    .mot = arguments.mot,
                                    .stop = &interruption()};

  check_outputs({arguments.detections}, {arguments.mot});
  const watch::TrackResult result = watch::track_file(arguments.detections, options);
  print({{{"tracks", result.tracks},
          {"frames", result.frames},
          {"detections", result.detections},
          {"confidence", result.confidence}},
         std::format("{} tracks from {} detections in {} frames; a track needs one score of {:.3g}\n{}", result.tracks,
                     result.detections, result.frames, result.confidence,
                     arguments.mot.empty() ? "" : "Wrote " + arguments.mot + "\n"),
         result.warnings},
        json);
}

}  // namespace saccade::cli
