#include "saccade/watch/pose.h"

#include <format>
#include <map>

#include "saccade/output/keypoint_writer.h"
#include "saccade/output/table.h"
#include "saccade/watch/run_report.h"

namespace saccade::watch {
namespace {

class ListPeople final : public Operator {
 public:
  ListPeople(const Path& keypoints, Size frame, double confidence) : confidence_(confidence) {
    if (!keypoints.empty()) writer.emplace(keypoints, frame);
  }
  [[nodiscard]] std::string_view name() const override { return "keypoints"; }

  void process(Step& step) override {
    if (step.frame && frames_++ == 0) first_ = step.detections;
    // The tracker wants to see a person twice, which a picture cannot show.
    if (!step.frame && frames_ == 1) step.tracks.sightings = lone_sightings();
    for (const tracking::Sighting& seen : step.tracks.sightings) {
      people.try_emplace(seen.track, seen.at.time).first->second.end = seen.at.time;
    }
    if (writer && step.has_tracks()) writer->add(step.tracks);
  }

  std::map<tracking::TrackId, TimeSpan> people;
  std::optional<output::KeypointWriter> writer;

 private:
  [[nodiscard]] std::vector<tracking::Sighting> lone_sightings() const {
    std::vector<tracking::Sighting> sightings;
    for (const Detection& person : first_) {
      if (person.score < confidence_) continue;
      sightings.push_back({std::ssize(sightings) + 1, {}, person.box, person.score, person.label, person.pose});
    }
    return sightings;
  }

  double confidence_;
  int64_t frames_ = 0;
  std::vector<Detection> first_;
};

}  // namespace

PoseResult read_poses(media::VideoReader& reader, models::Detector& detector, const PoseOptions& options) {
  const Legend legend{.classes = detector.traits().classes.names};
  Watcher watcher(reader, detector, adapt::Task::kPose, legend, options.watch);
  ListPeople& list =
      watcher.graph().add<ListPeople>(options.keypoints, reader.info().size, detector.traits().confidence);
  PoseResult result{.run = watcher.run()};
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

}  // namespace saccade::watch
