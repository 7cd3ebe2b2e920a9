#include "saccade/counting/pose.h"

#include <format>
#include <map>

#include "saccade/counting/keypoint_writer.h"
#include "saccade/counting/run_report.h"
#include "saccade/output/table.h"

namespace saccade::counting {
namespace {

class PeopleList {
 public:
  PeopleList(const Path& keypoints, Size frame, double confidence) : confidence_(confidence) {
    if (!keypoints.empty()) writer.emplace(keypoints, frame);
  }

  void add(FrameResult& result) {
    if (result.frame && frames_++ == 0) first_ = result.detections;
    // The tracker wants to see a person twice, which a picture cannot show.
    if (!result.frame && frames_ == 1) result.tracks.observations = lone_observations();
    for (const tracking::Observation& seen : result.tracks.observations) {
      people.try_emplace(seen.track, seen.at.time).first->second.end = seen.at.time;
    }
    if (writer && result.has_tracks()) writer->add(result.tracks);
  }

  std::map<tracking::TrackId, TimeSpan> people;
  std::optional<KeypointWriter> writer;

 private:
  [[nodiscard]] std::vector<tracking::Observation> lone_observations() const {
    std::vector<tracking::Observation> observations;
    for (const Detection& person : first_) {
      if (person.score < confidence_) continue;
      observations.push_back({std::ssize(observations) + 1, {}, person.box, person.score, person.label, person.pose});
    }
    return observations;
  }

  double confidence_;
  int64_t frames_ = 0;
  std::vector<Detection> first_;
};

}  // namespace

PoseResult read_poses(media::VideoReader& reader, inference::Detector& detector, const PoseOptions& options,
                      const Context& context) {
  const Legend legend{.classes = detector.traits().classes.names};
  PeopleList list(options.keypoints, reader.info().size, detector.traits().confidence);
  const VideoTask task{
      .task = sampling::Task::kPose, .legend = legend, .on_result = [&](FrameResult& frame) { list.add(frame); }};
  PoseResult result{.run = run_video(reader, detector, task, options.video, context)};
  if (list.writer) list.writer->finish(result.run.read.frames);
  for (const auto& [track, seen] : list.people) result.people.push_back({track, seen});
  if (result.people.empty()) {
    result.run.warnings.emplace_back("no person was found. For small or distant people, try --fixed 720p@10");
  }
  return result;
}

output::Json pose_json(const PoseResult& result) {
  output::Json json{{"people", output::Json::array()}};
  for (const auto& [track, seen] : result.people) {
    json["people"].push_back(
        {{"track", track}, {"start", output::rounded(seen.start)}, {"end", output::rounded(seen.end)}});
  }
  json.update(run_json(result.run));
  return json;
}

std::string pose_summary(const PoseResult& result) {
  constexpr size_t kMostShown = 20;
  std::string text = std::format("{}\nPeople tracked: {}\n", run_summary(result.run), result.people.size());
  if (result.people.empty() || result.people.size() > kMostShown) return text;
  std::vector<output::Row> rows{{"Track", "From (s)", "To (s)"}};
  for (const auto& [track, seen] : result.people) {
    rows.push_back(
        {std::to_string(track), std::format("{:.1f}", seen.start.count()), std::format("{:.1f}", seen.end.count())});
  }
  return text + output::text_table(rows);
}

}  // namespace saccade::counting
