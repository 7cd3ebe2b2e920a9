#include "saccade/base/error.h"
#include "saccade/base/text.h"
#include "saccade/cli/inputs.h"
#include "saccade/cli/many.h"
#include "saccade/cli/outputs.h"
#include "saccade/media/endings.h"
#include "saccade/shots/exports.h"
#include "saccade/shots/pictures.h"
#include "saccade/shots/splitter.h"

namespace saccade::cli {
namespace {

shots::Length parse_length(const std::string& text) {
  const std::string typed = lower(trim(text));
  if (!typed.ends_with('f')) return {parse_duration(text)};
  const double frames = to_number(typed.substr(0, typed.size() - 1)).value_or(-1);
  if (frames < 0 || frames > 1e9 || frames != std::floor(frames))
    throw UsageError("{} is not a length such as 15f, for frames, or 0.6s", quote(text));
  return {.frames = static_cast<int64_t>(frames)};
}

shots::SplitOptions split_options(const ShotsArguments& arguments) {
  shots::SplitOptions options;
  options.by_histogram = arguments.method == "histogram";
  if (options.by_histogram ? arguments.sensitivity.has_value() : arguments.threshold.has_value())
    throw UsageError("--threshold is for --method histogram, and --sensitivity for the default method");
  options.threshold = arguments.threshold.value_or(options.threshold);
  options.sensitivity = arguments.sensitivity.value_or(options.sensitivity);
  options.bins = arguments.bins;
  options.skip_blank = arguments.skip_blank;
  options.middle_keyframe = arguments.keyframe == "middle";
  options.device = static_cast<image::Device>(std::ranges::find(image::kDeviceNames, arguments.device) -
                                              image::kDeviceNames.begin());
  if (!arguments.shortest.empty()) options.shortest = parse_length(arguments.shortest);
  options.range = parse_range(arguments.start, arguments.end);
  return options;
}

/// Of a shot's number in a file's name, unless there are more shots than that can count.
constexpr size_t kUsualDigits = 3;

Output shot_file(const std::string& name) {
  return {name, name.ends_with(".jpg") ? FileKind::kPicture : FileKind::kVideo, Output::Naming::kSaccade};
}

/// Claims keyframes and clips before their number is known, by checking every file that has such a name.
class ShotFileClaims {
 public:
  void claim(const std::string& stem, const std::vector<std::string>& endings) {
    const Path folder = Path(stem).parent_path();
    std::error_code failure;
    create_directories(folder, failure);
    if (failure) throw Error("{}: {}", folder.string(), failure.message());
    const auto [listing, is_new] = listings_.try_emplace(folder);
    std::set<std::string>& names = listing->second;
    if (is_new) {
      for (const Path& file : std::filesystem::directory_iterator(folder, failure)) names.insert(file.filename());
    }
    const std::string start = Path(stem).filename();
    for (auto name = names.lower_bound(start); name != names.end() && name->starts_with(start); ++name) {
      const std::string rest = name->substr(start.size());
      if (rest.find_first_not_of("0123456789") == kUsualDigits && !rest.starts_with("000") &&
          std::ranges::count(endings, rest.substr(kUsualDigits)) > 0)
        output_guard().check(shot_file(stem + rest));
    }
    output_guard().claim(shot_file(stem + "001" + endings.front()));
  }

 private:
  std::map<Path, std::set<std::string>> listings_;
};

/// The outputs of each video, whose `images` and `clips` are the starts of their files' names.
std::vector<ShotsArguments::Outputs> claim_shot_outputs(const ShotsArguments::Outputs& typed,
                                                        const std::vector<std::string>& videos) {
  add_inputs(videos);
  const OutputNames names(videos);
  ShotFileClaims shot_files;
  std::vector<ShotsArguments::Outputs> outputs(videos.size(), typed);
  for (size_t i = 0; i < videos.size(); ++i) {
    auto& [csv, edl, otio, chapters, html, images, clips] = outputs[i];
    const std::string& video = videos[i];
    std::error_code is_a_url;
    const bool pictures = !html.empty() || !images.empty() || !clips.empty();
    if (pictures && (video.find("://") != std::string::npos || std::filesystem::is_other(video, is_a_url)))
      throw UsageError("{}: pictures and clips need a file, which can be read twice", without_secrets(video));
    for (std::string* folder : {&images, &clips}) {
      names.fill(*folder, video);
      if (!folder->empty()) *folder = Path(*folder) / (names.name_of(video) + "-");
    }
    if (!images.empty()) shot_files.claim(images, {".jpg"});
    if (!clips.empty()) shot_files.claim(clips, {".mp4", ".mov", ".mkv"});
    for (std::string* list : {&csv, &edl, &chapters}) names.claim(*list, video, FileKind::kText);
    names.claim(otio, video, FileKind::kTimeline);
    names.claim(html, video, FileKind::kMarkup);
  }
  return outputs;
}

/// Writes the outputs of one video. Files are opened at once, so that no work is lost to a mistyped folder.
class ShotWriter {
 public:
  ShotWriter(const ShotsArguments::Outputs& outputs, const std::string& video) : outputs_(outputs), video_(video) {
    add(outputs.csv, shots::scene_csv);
    add(outputs.edl, shots::edl);
    add(outputs.otio, shots::otio);
    if (!outputs.chapters.empty()) add(outputs.chapters, shots::chapters_writer(outputs.chapters));
    if (!outputs.html.empty()) page_.emplace(outputs.html);
  }

  void write(shots::ShotList& list, const shots::Rereading& source, bool recode) {
    for (auto& [file, writer] : lists_) {
      file->write(writer(list));
      file->commit();
    }
    if (page_ || !outputs_.images.empty()) {
      const std::string page = shots::write_keyframes(list, source, namer(outputs_.images, list), page_.has_value());
      if (page_) page_->write(page);
      if (page_) page_->commit();
    }
    if (!outputs_.clips.empty())
      std::ranges::copy(shots::write_clips(list, source, namer(outputs_.clips, list), recode),
                        std::back_inserter(list.warnings));
    if (!outputs_.edl.empty() || !outputs_.otio.empty())
      std::ranges::copy(shots::timeline_warnings(list), std::back_inserter(list.warnings));
  }

  [[nodiscard]] std::string summary() const {
    std::vector<std::string> names{outputs_.csv, outputs_.edl, outputs_.otio, outputs_.chapters, outputs_.html};
    for (const std::string& stem : {outputs_.images, outputs_.clips}) names.push_back(stem.empty() ? "" : stem + "*");
    return wrote_text(names);
  }

 private:
  void add(const std::string& name, shots::ListWriter writer) {
    if (!name.empty()) lists_.emplace_back(std::make_unique<AtomicFile>(name), writer);
  }

  [[nodiscard]] shots::ShotNamer namer(const std::string& stem, shots::ShotList& list) const {
    if (stem.empty()) return nullptr;
    const size_t digits = std::max(kUsualDigits, std::to_string(list.shots.size()).size());
    return [this, digits, &stem, &list](size_t number, const std::string& ending) {
      const auto name = [&](size_t of) { return std::format("{}{:0{}}{}", stem, of, digits, ending); };
      // Again, since the name may have more digits than were checked, or a file may have got it meanwhile.
      output_guard().check(shot_file(name(number)));
      if (number == list.shots.size() && std::filesystem::exists(name(number + 1)))
        list.warnings.push_back(
            std::format("{}: {} and any after it are left from an earlier run", video_, name(number + 1)));
      return name(number);
    };
  }

  const ShotsArguments::Outputs& outputs_;
  const std::string& video_;
  std::vector<std::pair<std::unique_ptr<AtomicFile>, shots::ListWriter>> lists_;
  std::optional<AtomicFile> page_;
};

Result split_one(const std::string& video, const shots::SplitOptions& options, ShotWriter writer, bool recode,
                 const Context& context) {
  shots::ShotList list = shots::split(video, options, context);
  writer.write(list, {video, options.reading, context}, recode);
  return {shots::shots_json(list), shots::shots_summary(list) + writer.summary(), list.warnings};
}

}  // namespace

void find_shots(const ShotsArguments& arguments, bool json) {
  shots::SplitOptions options = split_options(arguments);
  std::vector<std::string> named{arguments.input.video};
  named.insert(named.end(), arguments.more_videos.begin(), arguments.more_videos.end());
  const std::vector<std::string> videos = media::videos_in(named);
  const bool many = videos.size() > 1 || videos != named;

  const std::vector<ShotsArguments::Outputs> outputs = claim_shot_outputs(arguments.outputs, videos);

  const int threads = all_threads_for(arguments.input);
  const int at_once = static_cast<int>(std::min<size_t>(threads, videos.size()));
  options.reading = reader_options(arguments.input, threads / at_once);
  ProgressBar bar;
  Context context = bar.context(threads / at_once);
  if (many) context.on_progress = nullptr;  // run_many() counts the videos instead
  const auto work = [&](size_t i) {
    return split_one(videos[i], options, {outputs[i], videos[i]}, arguments.recode, context);
  };
  many ? run_many(videos, at_once, work, "Finding shots", "split", json) : print(work(0), json);
}

}  // namespace saccade::cli
