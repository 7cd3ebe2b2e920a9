#include <mutex>

#include "saccade/adapt/policy.h"
#include "saccade/adapt/predictor_file.h"
#include "saccade/base/error.h"
#include "saccade/base/text.h"
#include "saccade/cli/console.h"
#include "saccade/cli/inputs.h"
#include "saccade/cli/outputs.h"
#include "saccade/training/train_report.h"

namespace saccade::cli {
namespace {

/// One bar for each stage. Gives up on Ctrl-C.
class StageBars {
 public:
  void show(std::string_view stage, double share) {
    if (interruption().requested()) throw Error("interrupted; the videos that were finished are cached");
    const std::scoped_lock lock(mutex_);
    if (stage_ != stage) bar_.emplace(stage_ = stage);
    bar_->show(share, "");
  }

 private:
  std::mutex mutex_;
  std::string stage_;
  std::optional<ProgressBar> bar_;
};

/// Changes whenever one of the files does. Empty if one is no ordinary file.
std::string identity_of(const std::vector<std::string>& files) {
  std::string identity;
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
    video->lines.push_back({analytics::parse_site({.lines = {line}}).lines[0], static_cast<int>(number)});
  }
  const std::vector<analytics::Line> common = analytics::parse_site({.lines = arguments.lines}).lines;
  for (Video& video : videos) {
    if (!video.lines.empty()) continue;
    for (const analytics::Line& line : common) video.lines.push_back({line});
  }
  return videos;
}

training::TrainOptions train_options(const TrainArguments& arguments) {
  const adapt::Task task = arguments.task == "pose" ? adapt::Task::kPose : adapt::Task::kCount;
  if (task == adapt::Task::kPose &&
      !(arguments.lines.empty() && arguments.truths.empty() && arguments.models.classes.empty())) {
    throw UsageError("--line, --truth and --classes are for counting, not for --task pose");
  }
  return {.task = task,
          .grid = arguments.grid.empty() ? adapt::Grid() : adapt::Grid::parse(arguments.grid),
          .accuracy = arguments.accuracy.value_or(adapt::default_accuracy(task)),
          .synthetic_scenes = arguments.synthetic,
          .episodes = arguments.episodes,
          .ablate = arguments.ablate,
          .threads = threads_for(arguments.input)};
}

training::TrainResult learn(const std::vector<Video>& videos, const TrainArguments& arguments,
                            const ModelChoice& models, training::TrainOptions options) {
  const media::ReaderOptions reading = reader_options(arguments.input, 1);
  for (const Video& video : videos) {  // a mistyped name should not cost the work on the videos before it
    if (std::error_code is_a_url;
        video.location.find("://") == std::string::npos && !std::filesystem::exists(video.location, is_a_url)) {
      throw Error("{}: No such file or directory", video.location);
    }
  }
  const std::unique_ptr<models::Detector> detector = models.load(options.threads);
  StageBars bars;
  std::vector<training::Source> sources;
  std::vector<std::string> warnings;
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
    const auto progress = [&](Seconds position) { bars.show("Detecting in " + info.name, position / length); };
    sources.push_back(
        {training::record(reader, *detector, options.grid, identity_of(files), progress), video.lines, video.held_out});
    std::ranges::copy(reader.tally().warnings, std::back_inserter(warnings));
  }
  options.progress = std::bind_front(&StageBars::show, &bars);
  training::TrainResult result = training::train(sources, options);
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
  file.write(adapt::predictor_text(result.predictor));
  file.commit();
  print({training::train_json(result), training::train_summary(result) + "\n" + wrote_text({file.name()}),
         result.warnings},
        json);
}

}  // namespace saccade::cli
