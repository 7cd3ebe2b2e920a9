#include <mutex>

#include "saccade/base/error.h"
#include "saccade/base/text.h"
#include "saccade/cli/console.h"
#include "saccade/cli/inputs.h"
#include "saccade/cli/outputs.h"
#include "saccade/counting/sampling/policy.h"
#include "saccade/counting/sampling/predictor_file.h"
#include "saccade/counting/training/train_report.h"

namespace saccade::cli {
namespace {

/// Changes whenever one of the files does. Empty if one is no ordinary file.
std::string identity_of(const std::vector<std::string>& files, std::string identity) {
  for (const Path file : files) {
    if (std::error_code is_a_url; !is_regular_file(file, is_a_url)) return "";
    identity += std::format("{} {} {}\n", canonical(file).string(), file_size(file),
                            last_write_time(file).time_since_epoch().count());
  }
  return identity;
}

struct Video {
  std::string location;
  bool held_out = false;
  std::vector<training::UserLine> lines;
};

std::vector<Video> list_videos(const TrainArguments& arguments) {
  std::vector<Video> videos;
  const auto find = [&](const std::string& location) {
    return std::ranges::find_if(
        videos, [&](const Video& video) { return video.location == location || same_file(video.location, location); });
  };
  for (const std::string& location : arguments.held_out) {
    if (find(location) == videos.end()) videos.push_back({location, true});
  }
  for (const std::string& location : arguments.videos) {
    if (find(location) == videos.end()) videos.push_back({location});
  }
  if (std::ranges::all_of(videos, &Video::held_out))
    throw UsageError("every video is held out, which leaves none to learn from");
  for (const auto& [location, line, count] : arguments.truths) {
    const auto video = find(location);
    if (video == videos.end())
      throw UsageError("--truth names {}, which is not one of the videos", without_secrets(location));
    const double number = to_number(count).value_or(0);
    if (number < 1 || number > 1e6 || number != std::floor(number))
      throw UsageError("{} is not a count, such as 25", quote(count));
    video->lines.push_back({events::parse_site({.lines = {line}}).lines[0], static_cast<int>(number)});
  }
  const std::vector<events::Line> common = events::parse_site({.lines = arguments.lines}).lines;
  for (Video& video : videos) {
    if (!video.lines.empty()) continue;
    for (const events::Line& line : common) video.lines.push_back({line});
  }
  return videos;
}

training::TrainOptions train_options(const TrainArguments& arguments) {
  const sampling::Task task = arguments.task == "pose" ? sampling::Task::kPose : sampling::Task::kCount;
  if (task == sampling::Task::kPose &&
      !(arguments.lines.empty() && arguments.truths.empty() && arguments.models.classes.empty())) {
    throw UsageError("--line, --truth and --classes are for counting, not for --task pose");
  }
  return {.task = task,
          .grid = arguments.grid.empty() ? sampling::Grid() : sampling::Grid::parse(arguments.grid),
          .accuracy = arguments.accuracy.value_or(sampling::default_accuracy(task)),
          .synthetic_scenes = arguments.synthetic,
          .episodes = arguments.episodes,
          .ablate = arguments.ablate};
}

training::TrainResult learn(const std::vector<Video>& videos, const TrainArguments& arguments,
                            const ModelChoice& models, const training::TrainOptions& options) {
  const media::ReaderOptions reading = reader_options(arguments.input, 1);
  for (const Video& video : videos) {  // a mistyped name should not cost the work on the videos before it
    if (std::error_code is_a_url;
        video.location.find("://") == std::string::npos && !std::filesystem::exists(video.location, is_a_url)) {
      throw Error("{}: No such file or directory", video.location);
    }
  }
  ProgressBar bar;
  const Context context = bar.context(threads_for(arguments.input));
  const std::unique_ptr<inference::Detector> detector = models.load(context.threads);
  std::vector<training::Source> sources;
  std::vector<std::string> warnings;
  std::string versions;  // of models that have no file
  for (const inference::Model& model : models.models())
    versions += model.built_in() ? inference::version_of(model) : "";
  for (const Video& video : videos) {
    media::VideoReader reader(video.location, reading);
    const media::VideoInfo& info = reader.info();
    const Seconds length = std::min(info.header_duration.value_or(Seconds::max()), training::kLongestRecording);
    const bool cut = info.header_duration.value_or(0s) > length;
    if (cut && std::ranges::any_of(video.lines, [](const auto& line) { return line.true_count.has_value(); })) {
      throw Error("{}: only its first 5 minutes are used, so a true count needs a clip no longer than that", info.name);
    }
    std::vector<std::string> files = models.files();
    files.push_back(video.location);
    sources.push_back({training::record(reader, *detector, options.grid, identity_of(files, versions), context),
                       video.lines, video.held_out});
    std::ranges::copy(reader.tally().warnings, std::back_inserter(warnings));
  }
  training::TrainResult result = training::train(sources, options, context);
  result.warnings.insert(result.warnings.begin(), warnings.begin(), warnings.end());
  return result;
}

}  // namespace

void train(const TrainArguments& arguments, bool json) {
  const training::TrainOptions options = train_options(arguments);
  const std::vector<Video> videos = list_videos(arguments);
  const ModelChoice models(arguments.models, options.task);
  add_inputs(models.files());
  for (const Video& video : videos) add_inputs({video.location});
  AtomicFile file(claim_output_or(arguments.output, "predictor.json", FileKind::kPredictor));

  const training::TrainResult result = learn(videos, arguments, models, options);
  file.write(sampling::predictor_text(result.predictor));
  file.commit();
  print({training::train_json(result), training::train_summary(result) + "\n" + wrote_text({file.name()}),
         result.warnings},
        json);
}

}  // namespace saccade::cli
