#include "saccade/library/operators/coarse_class.h"

#include <numeric>

#include "saccade/image/frame_scaler.h"
#include "saccade/inference/classifier.h"
#include "saccade/library/operators/catalogue.h"
#include "saccade/library/operators/detection.h"
#include "saccade/library/operators/pixels.h"

namespace saccade::operators {
namespace {

enum Coarse : size_t {
  kAnimal,
  kPlant,
  kFood,
  kScenery,
  kBuilding,
  kInterior,
  kVehicle,
  kDocument,
  kObject,
  kPeople,
  kPortrait,
  kMovie
};

/// For each of ImageNet's classes.
std::array<Coarse, 1000> coarse_groups() {
  std::array<Coarse, 1000> groups{};
  const auto put_range = [&](Coarse group, int first, int last) {
    std::fill(&groups[first], &groups[last] + 1, group);
  };
  const auto put = [&](Coarse group, std::initializer_list<int> labels) {
    for (const int label : labels) groups[label] = group;
  };
  put_range(kObject, 398, 999);
  put_range(kFood, 923, 969);
  put_range(kScenery, 970, 980);
  put_range(kPlant, 984, 998);
  put(kPlant, {580, 738, 946, 947});
  put(kFood, {415, 509, 521, 544, 567, 766, 809, 909});
  put(kScenery, {417, 460, 525, 646, 649, 672, 701, 703, 825, 912, 958, 984});
  put(kBuilding, {410, 425, 437, 442, 449, 483, 497, 498, 500, 536, 538, 562, 634, 660, 663, 668, 682,
                  698, 706, 716, 718, 727, 755, 821, 832, 839, 853, 858, 863, 873, 888, 900, 915});
  put(kInterior, {406, 421, 423, 424, 435, 453, 454, 467, 493, 495, 520, 526, 532, 534, 548, 556,
                  564, 582, 598, 624, 648, 669, 736, 743, 750, 753, 760, 762, 765, 788, 789, 794,
                  799, 819, 831, 846, 854, 857, 860, 861, 865, 876, 877, 884, 894, 896, 905});
  put(kVehicle, {403, 404, 405, 407, 408, 436, 444, 450, 466, 468, 472, 475, 479, 484, 510, 511, 547, 554,
                 555, 561, 565, 569, 573, 575, 576, 581, 586, 595, 603, 609, 612, 625, 627, 628, 654, 656,
                 661, 665, 670, 671, 675, 690, 694, 705, 717, 724, 734, 751, 757, 779, 780, 802, 803, 812,
                 814, 817, 820, 829, 833, 847, 864, 866, 867, 871, 874, 895, 908, 913, 914, 920});
  put(kDocument, {446, 458, 549, 769, 781, 798, 916, 917, 918, 921, 922});
  put(kPeople, {399, 400, 416, 430, 433, 439, 445, 457, 459, 465, 515, 560, 568, 578, 601, 602, 614, 617, 638, 639,
                652, 655, 667, 678, 689, 697, 702, 735, 768, 775, 834, 842, 869, 887, 890, 903, 906, 981, 982, 983});
  return groups;
}

/// The median, in grey levels, which neither a passing thing nor a change of exposure raises.
int change_between(const Image<uint8_t>& before, const Image<uint8_t>& now) {
  std::vector<int> changes(now.size());
  std::ranges::transform(pixels_of(now), pixels_of(before), changes.begin(), std::minus());
  const auto median = [&] {
    std::ranges::nth_element(changes, changes.begin() + std::ssize(changes) / 2);
    return changes[changes.size() / 2];
  };
  const int brighter = median();
  for (int& change : changes) change = std::abs(change - brighter);
  return median();
}

/// One more than the large changes from frame to frame.
int scenes_in(const SampledFrames& sample) {
  constexpr Size kThumbnail{16, 12};
  constexpr int kAnotherScene = 18;
  int scenes = 1;
  std::optional<Image<uint8_t>> before;
  for (const Frame& frame : sample.frames) {
    Image<uint8_t> now = picture_of(image::thinned(frame, kThumbnail), kThumbnail);
    scenes += before && change_between(*before, now) > kAnotherScene ? 1 : 0;
    before = std::move(now);
  }
  return scenes;
}

}  // namespace

ClassScores coarse_scores(std::span<const float> labels, std::span<const double> people) {
  constexpr double kCloseUp = 0.2, kFilledWithPeople = 0.12, kMostTrust = 0.85, kSpread = 0.01;
  static const std::array kGroups = coarse_groups();
  if (labels.size() != kGroups.size())
    throw Error("its model must score ImageNet's 1,000 classes, not {}", labels.size());
  ClassScores scores{};
  // What an unsure model spreads over all labels would favour the largest groups.
  for (size_t label = 0; label < labels.size(); ++label)
    scores[kGroups[label]] += std::max(0.0, labels[label] - kSpread);

  const double covered = std::reduce(people.begin(), people.end());
  const double largest = people.empty() ? 0 : std::ranges::max(people);
  // Someone who holds a fish is not the subject if the classifier is sure of the fish.
  const double sure = std::max({scores[kAnimal], scores[kFood], scores[kVehicle]});
  const double kept = std::reduce(scores.begin(), scores.end(), 1e-9);
  const double share =
      kMostTrust * std::min(1.0, covered / kFilledWithPeople + people.size() / 12.0) * (1 - sure * sure);
  for (double& score : scores) score *= (1 - share) / kept;
  scores[kPeople] += share;
  if (largest > kCloseUp && largest > 0.7 * covered) scores[kPortrait] = std::exchange(scores[kPeople], 0);
  return scores;
}

size_t coarse_class(const ClassScores& mean, int scenes) {
  constexpr int kFewestScenes = 4;
  constexpr double kOneSubject = 0.7;
  // Objects are in most scenes, and seldom their subject.
  ClassScores weighed = mean;
  weighed[kObject] *= 0.6;
  const size_t best = std::ranges::max_element(weighed) - weighed.begin();
  const bool acted = best == kPeople || best == kPortrait;
  return scenes >= kFewestScenes && (acted || mean[best] < kOneSubject) ? kMovie : best;
}

Kind class_kind() {
  const auto make = [](const Settings& settings, const Context& context, const InferenceClient& client) -> Work {
    const auto classifier = lazy_model<inference::Classifier>(settings, inference::Head::kClassifier, context, client,
                                                              picture_options_in(settings));
    const SharedDetector detector(settings.text("detector"), {"person"}, runtime_in(settings), context, client);
    return [=](const Input& input) -> Value {
      constexpr int kLines = 256;
      constexpr double kSureOfPerson = 0.5;
      const SampledFrames& sample = input.sampled_frames();
      const std::vector<Frame> frames = sample.gated(Change::kLasting).spread(settings.whole("frames"));
      ClassScores mean{};
      for (const Frame& frame : frames) {
        std::vector<double> people;
        for (const SharedDetector::DetectedObject& person : detector.find(frame, kLines, kSureOfPerson))
          people.push_back(person.area);
        const ClassScores scores = coarse_scores(classifier->classify(frame), people);
        for (size_t index = 0; index < mean.size(); ++index) mean[index] += scores[index] / frames.size();
      }
      const size_t best = coarse_class(mean, scenes_in(sample));
      return Mentions{{std::string(kCoarseClasses[best]),
                       "",
                       best == kMovie ? 1 : mean[best],
                       {0s, span_of(sample.frames.back()).end}}};
    };
  };
  Parameter detector = model_parameter(inference::kGeneralDetector);
  detector.name = "detector";
  return {.name = "class",
          .purpose = "Tags it with one of 12 coarse classes",
          .takes = {Type::kFrames},
          .heavy = true,
          .parameters = {model_parameter(inference::kDefaultClassifier), detector, frames_parameter(4),
                         side_parameter({"160", "192"}), precision_parameter()},
          .make = make};
}

}  // namespace saccade::operators
