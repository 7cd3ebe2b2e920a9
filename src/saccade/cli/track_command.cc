#include <format>

#include "saccade/base/text.h"
#include "saccade/cli/commands.h"
#include "saccade/cli/console.h"
#include "saccade/watch/track_file.h"

namespace saccade::cli {

void track(const TrackArguments& arguments, bool json) {
  watch::TrackOptions options{.frames_per_second = arguments.fps,
                              .frame = parse_size(arguments.size),
                              .mot = arguments.mot,
                              .stop = &interruption()};
  options.confidence = arguments.confidence.value_or(options.confidence);
  check_outputs({arguments.detections}, {arguments.mot});
  const watch::TrackResult result = watch::track_file(arguments.detections, options);
  print({{{"tracks", result.tracks}, {"frames", result.frames}, {"detections", result.detections}},
         std::format("{} tracks from {} detections in {} frames\n{}", result.tracks, result.detections, result.frames,
                     arguments.mot.empty() ? "" : "Wrote " + arguments.mot + "\n"),
         result.warnings},
        json);
}

}  // namespace saccade::cli
