#include "saccade/counting/keypoint_writer.h"

#include <format>

#include "saccade/output/json.h"

namespace saccade::counting {
namespace {

Json person_category() {
  Json category{{"id", 1}, {"name", "person"}, {"supercategory", "person"}, {"keypoints", kJointNames}};
  for (const auto& [from, to] : kBones) category["skeleton"].push_back({from + 1, to + 1});
  return category;
}

Json annotation(int64_t id, const tracking::Observation& person) {
  const Box& box = person.box;
  Json json{{"id", id},
            {"image_id", person.at.frame},
            {"category_id", 1},
            {"track_id", person.track},
            {"time", rounded(person.at.time)},
            {"estimated", person.estimated},
            {"score", rounded(person.score, 3)},
            {"bbox", {rounded(box.left, 1), rounded(box.top, 1), rounded(box.width(), 1), rounded(box.height(), 1)}},
            {"area", rounded(body_area(box), 1)},
            {"iscrowd", 0},
            {"num_keypoints", Pose().size()}};
  for (const Keypoint& joint : *person.pose) {
    json["keypoints"].push_back(rounded(joint.place.x, 1));
    json["keypoints"].push_back(rounded(joint.place.y, 1));
    json["keypoints"].push_back(joint.seen() ? 2 : 1);
  }
  for (const Keypoint& joint : *person.pose) json["keypoint_scores"].push_back(rounded(joint.score, 3));
  return json;
}

}  // namespace

KeypointWriter::KeypointWriter(const Path& path, Size frame) : file_(path), frame_(frame) {
  const Json info{{"description", "Poses from Saccade"}, {"version", "1"}};
  file_.write(std::format("{{\"info\":{},\n\"licenses\":[],\n\"categories\":[{}],\n\"annotations\":[", info.dump(),
                          person_category().dump()));
}

void KeypointWriter::add(const tracking::TrackUpdate& update) {
  trails_.add(update);
  write_until(trails_.settled().frame);
}

void KeypointWriter::finish(int64_t frames) {
  write_until(INT64_MAX);
  file_.write("],\n\"images\":[");
  for (int64_t frame = 0; frame < frames; ++frame) {
    const Json image{{"id", frame},
                     {"file_name", std::format("{:06}.jpg", frame)},
                     {"width", frame_.width},
                     {"height", frame_.height}};
    file_.write((frame > 0 ? ",\n" : "\n") + image.dump());
  }
  file_.write("]}\n");
  file_.commit();
}

void KeypointWriter::write_until(int64_t end) {
  trails_.release(end, [&](const tracking::Observation& person) {
    ++written_;
    file_.write((written_ > 1 ? ",\n" : "\n") + annotation(written_, person).dump());
  });
}

}  // namespace saccade::counting
