#include <format>

#include "saccade/base/text.h"
#include "saccade/cli/commands.h"
#include "saccade/cli/console.h"
#include "saccade/cli/outputs.h"
#include "saccade/counting/track_file.h"

namespace saccade::cli {

void track(const TrackArguments& arguments, bool json) {
  const counting::TrackOptions options{.frames_per_second = arguments.fps,
                                       .frame = parse_size(arguments.size),
                                       .confidence = arguments.confidence,
                                       .mot = arguments.mot,
                                       .stop = &interruption()};

  add_inputs({arguments.detections});
  claim_output(arguments.mot, FileKind::kText);
  const counting::TrackResult result = counting::track_file(arguments.detections, options);
  print({{{"tracks", result.tracks},
          {"frames", result.frames},
          {"detections", result.detections},
          {"confidence", result.confidence}},
         std::format("{} tracks from {} detections in {} frames; a track needs scores of {:.3g}\n{}", result.tracks,
                     result.detections, result.frames, result.confidence, wrote_text({arguments.mot})),
         result.warnings},
        json);
}

}  // namespace saccade::cli
