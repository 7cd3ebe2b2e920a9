#include <format>

#include "saccade/base/text.h"
#include "saccade/cli/console.h"
#include "saccade/cli/inputs.h"
#include "saccade/watch/preview.h"

namespace saccade::cli {

using output::rounded;

void probe(const InputArguments& arguments, bool json) {
  media::VideoReader reader = open_video(arguments);
  const media::VideoInfo& video = reader.info();
  constexpr Seconds kLiveSample = 5s;  // a camera has no end to read to
  {
    ProgressBar bar("Reading");
    while (const std::optional<Frame> frame = reader.next()) {
      bar.show(frame->time, video.header_duration);
      if (video.live && frame->time >= kLiveSample) break;
    }
  }
  const media::ReadTally read = reader.tally();
  const double rate = read.frames / read.duration.count();
  const std::string length =
      read.frames == 1 ? "one picture"
                       : std::format("{} frames in {:.2f} s ({:.2f} fps)", read.frames, read.duration.count(), rate);
  print({{{"video", video.name},
          {"width", video.size.width},
          {"height", video.size.height},
          {"frames", read.frames},
          {"duration", rounded(read.duration)},
          {"fps", rounded(rate, 3)},
          {"codec", video.codec},
          {"live", video.live}},
         std::format("{}: {}x{} {}{}, {}\n", video.name, video.size.width, video.size.height, video.codec,
                     video.live ? ", live" : "", length),
         read.warnings},
        json);
}

void preview(const PreviewArguments& arguments, bool json) {
  const analytics::Site site = analytics::parse_site(arguments.site);
  const Seconds wanted = parse_duration(arguments.at);
  check_outputs({arguments.input.video}, {arguments.output});
  media::VideoReader reader = open_video(arguments.input);
  const Seconds time = watch::write_preview(reader, wanted, site, arguments.output);
  const media::ReadTally read = reader.tally();
  std::vector<std::string> warnings = read.warnings;
  if (wanted > read.duration) {
    warnings.push_back(
        std::format("{}: ends at {:.1f} s, so its last frame is shown", reader.info().name, read.duration.count()));
  }
  print({{{"output", arguments.output},
          {"time", rounded(time)},
          {"width", reader.info().size.width},
          {"height", reader.info().size.height}},
         std::format("Wrote {}\n", arguments.output),
         warnings},
        json);
}

}  // namespace saccade::cli
