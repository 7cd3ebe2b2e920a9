#include <format>

#include "saccade/base/printable.h"
#include "saccade/base/text.h"
#include "saccade/cli/console.h"
#include "saccade/cli/inputs.h"
#include "saccade/cli/outputs.h"
#include "saccade/counting/preview.h"

namespace saccade::cli {

using output::rounded;

void probe(const InputArguments& arguments, bool json) {
  media::VideoReader reader = open_video(arguments);
  const media::VideoInfo& video = reader.info();
  constexpr Seconds kLiveSample = 5s;  // a camera has no end to read to
  {
    ProgressBar bar;
    while (const std::optional<Frame> frame = reader.next()) {
      bar.show(Progress::at("Reading", frame->time, video.header_duration));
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
         std::format("{}: {}x{} {}{}, {}\n", printable_line(video.name), video.size.width, video.size.height,
                     video.codec, video.live ? ", live" : "", length),
         read.warnings},
        json);
}

void preview(const PreviewArguments& arguments, bool json) {
  const events::Site site = events::parse_site(arguments.site);
  const Seconds wanted = parse_duration(arguments.at);
  add_inputs({arguments.input.video});
  const std::string picture = claim_output_or(arguments.output, "preview.png", FileKind::kPicture);
  media::VideoReader reader = open_video(arguments.input);
  const Seconds time = counting::write_preview(reader, wanted, site, picture);
  const media::ReadTally read = reader.tally();
  std::vector<std::string> warnings = read.warnings;
  if (wanted > read.duration) {
    warnings.push_back(
        std::format("{}: ends at {:.1f} s, so its last frame is shown", reader.info().name, read.duration.count()));
  }
  print({{{"output", picture},
          {"time", rounded(time)},
          {"width", reader.info().size.width},
          {"height", reader.info().size.height}},
         wrote_text({picture}),
         warnings},
        json);
}

}  // namespace saccade::cli
