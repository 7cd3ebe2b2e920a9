#include "saccade/inference/detector_choice.h"

#include <algorithm>

#include "saccade/base/text.h"
#include "saccade/inference/pose_detector.h"
#include "saccade/inference/pull.h"

namespace saccade::inference {
namespace {

/// Gives the first detector's boxes, and those of the second that are of no person or vehicle.
class PairedDetector final : public Detector {
 public:
  PairedDetector(std::unique_ptr<Detector> first, std::unique_ptr<Detector> second,
                 const std::vector<std::string>& classes)
      : first_(std::move(first)), second_(std::move(second)), traits_(first_->traits()) {
    std::vector<std::string> names = traits_.classes.names;
    for (const std::string& name : second_->traits().classes.names) names.push_back(is_road_user(name) ? "" : name);
    traits_.model += " and " + second_->traits().model;
    traits_.classes = choose_classes(names, classes);
  }

  Detections detect(const Frame& frame, std::span<const View> views) override {
    Detections all = first_->detect(frame, views);
    const Detections others = second_->detect(frame, views);
    traits_.runtime = first_->traits().runtime;
    for (size_t view = 0; view < views.size(); ++view) {
      for (Detection other : others[view]) {
        other.label += static_cast<int>(first_->traits().classes.names.size());
        other.score = std::min(1.0, other.score * traits_.confidence / second_->traits().confidence);
        if (traits_.classes.wanted[other.label]) all[view].push_back(other);
      }
      for (Detection& each : all[view]) each.family = traits_.classes.families[each.label];
    }
    return all;
  }
  [[nodiscard]] const Traits& traits() const override { return traits_; }
  [[nodiscard]] Size seen_size(Size picture, int shorter_side) const override {
    return first_->seen_size(picture, shorter_side);
  }
  [[nodiscard]] double gflops() const override { return first_->gflops() + second_->gflops(); }

 private:
  std::unique_ptr<Detector> first_, second_;
  Traits traits_;
};

/// Those of `classes` that the model knows, and the others. "all" is among both.
std::array<std::vector<std::string>, 2> divided(const std::vector<std::string>& classes, const Model& model) {
  std::array<std::vector<std::string>, 2> parts;
  for (const std::string& name : classes) {
    const bool known = knows_class(model.manifest.classes, name);
    if (known) parts[0].push_back(name);
    if (!known || lower(trim(name)) == "all") parts[1].push_back(name);
  }
  return parts;
}

}  // namespace

DetectorChoice DetectorChoice::of(const std::optional<Model>& named, const std::vector<std::string>& classes,
                                  const std::optional<Model>& pose_model) {
  if (named || pose_model) {
    const Model detector = named ? *named : find_model(kGeneralDetector);
    require_detector(detector);
    choose_classes(detector.manifest.classes, pose_model ? std::vector<std::string>{"person"} : classes);
    return {detector, std::nullopt, pose_model};
  }
  const Model built_in = find_model(kBuiltInDetector);
  const auto [ours, others] = divided(classes, built_in);
  if (others.empty()) return {built_in};
  const Model general = find_model(kGeneralDetector);
  std::vector<std::string> known = built_in.manifest.classes;
  std::ranges::remove_copy_if(general.manifest.classes, std::back_inserter(known), is_road_user);
  choose_classes(known, classes);
  return ours.empty() ? DetectorChoice{general} : DetectorChoice{built_in, general};
}

std::optional<Model> DetectorChoice::named(const std::string& name_or_path) {
  return name_or_path.empty() ? std::nullopt : std::optional(find_model(name_or_path));
}

std::vector<Model> DetectorChoice::models() const {
  std::vector<Model> all{detector};
  if (for_other_classes) all.push_back(*for_other_classes);
  if (pose_model) all.push_back(*pose_model);
  return all;
}

std::unique_ptr<Detector> DetectorChoice::load(DetectorOptions options, const Context& context) const {
  pull_if_missing(models(), context);
  if (pose_model) {
    options.classes = {"person"};
    return load_pose_detector(load_detector(detector, options), *pose_model, options.runtime, options.inference);
  }
  if (!for_other_classes) return load_detector(detector, options);
  DetectorOptions first = options, second = options;
  const auto [ours, others] = divided(options.classes, detector);
  first.classes = ours;
  second.classes = others;
  if (options.inference.detector_host()) second.inference = {};  // a host runs one network
  return std::make_unique<PairedDetector>(load_detector(detector, first), load_detector(*for_other_classes, second),
                                          options.classes);
}

}  // namespace saccade::inference
