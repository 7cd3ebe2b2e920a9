#include "saccade/shots/splitter.h"

#include "saccade/base/error.h"
#include "saccade/shots/shot_builder.h"

namespace saccade::shots {

ShotList split(const std::string& location, const SplitOptions& options, const Context& context) {
  const image::HistogramEngine engine(options.device, 1);
  media::ReaderOptions reading = options.reading;
  reading.threads = context.threads;
  reading.stop = context.stop;
  reading.rough = !options.by_histogram;
  media::Scan scan(location, reading);
  const media::VideoInfo& video = scan.info();
  if (video.live && options.range.end == Seconds::max())
    throw UsageError("{}: is live and has no end; give one with --end", video.name);

  std::optional<ShotBuilder> builder;
  const DigestPlan plan{engine, options.bins, options.by_histogram, [&](const DigestedRun& run) {
                          if (!builder) builder.emplace(options, video.header_rate, run.first_frame);
                          builder->add(run);
                          context.report(Progress::at("Finding shots", run.end, video.header_duration));
                        }};
  ShotList list{.video = video, .warnings = scan.run({options.range}, [&] { return frame_digest(plan); })};
  if (!builder) {
    if (context.stopped()) throw Error("{}: interrupted", video.name);
    throw Error("{}: no frame begins between --start and the end", video.name);
  }
  list.shots = builder->finish();
  if (options.skip_blank) std::erase_if(list.shots, [](const Shot& shot) { return shot.blank; });
  if (list.shots.empty()) throw Error("{}: all of it is blank", video.name);
  list.steady = builder->steady();
  return list;
}

}  // namespace saccade::shots
