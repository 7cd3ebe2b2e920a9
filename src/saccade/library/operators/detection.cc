#include "saccade/library/operators/detection.h"

#include <set>

#include "saccade/inference/face_finder.h"
#include "saccade/library/operators/catalogue.h"

namespace saccade::operators {

SharedDetector::SharedDetector(const std::string& model, std::vector<std::string> classes,
                               const inference::RuntimeOptions& runtime, const Context& context,
                               const InferenceClient& client)
    : model_([=] {
        inference::Model found = inference::find_model(model);
        pull_if_missing(found, context);
        return found;
      }),
      options_{.classes = std::move(classes), .runtime = runtime, .inference = client} {
  if (options_.classes.empty()) options_.classes = {"all"};
  const inference::Model found = inference::find_model(model);
  require_detector(found);
  inference::choose_classes(found.manifest.classes, options_.classes);
}

std::vector<SharedDetector::DetectedObject> SharedDetector::find(const Frame& frame, int lines,
                                                                 double least_score) const {
  inference::DetectorOptions options = options_;
  options.confidence = least_score;
  const std::unique_ptr<inference::Detector> detector = load_detector(*model_, options);
  const inference::ClassChoice& classes = detector->traits().classes;
  std::vector<DetectedObject> objects;
  for (const Detection& found : detector->detect_in(frame, {Box::of(frame.size), lines})) {
    if (found.score >= least_score && classes.wanted[found.label])
      objects.push_back({classes.names[found.label], found.score, found.box.area() / frame.size.area()});
  }
  return objects;
}

Kind objects_kind() {
  using enum Parameter::Form;
  const auto make = [](const Settings& settings, const Context& context, const InferenceClient& client) -> Work {
    const SharedDetector detector(settings.text("model"), settings.at("classes"), runtime_in(settings), context,
                                  client);
    return [=](const Input& input) -> Value {
      constexpr size_t kManyFrames = 8;
      constexpr double kSure = 0.75;
      Mentions found;
      input.sampled_frames().for_each_stretch([&](const SampledFrames& stretch) {
        Mentions here;
        std::map<std::string, std::set<int64_t>> seen_in;
        const std::vector<Frame> frames = stretch.gated(Change::kPassing).spread(settings.whole("frames"));
        for (const Frame& frame : frames) {
          if (context.stopped()) break;
          for (const auto& [label, score, area] :
               detector.find(frame, settings.whole("lines"), settings.number("confidence"))) {
            here.push_back({label, "", score, span_of(frame)});
            seen_in[label].insert(frame.index);
          }
        }
        // Among many frames, a single doubtful detection is mostly a mistake.
        std::ranges::copy_if(here, std::back_inserter(found), [&](const Mention& one) {
          return frames.size() < kManyFrames || seen_in[one.text].size() > 1 || one.score >= kSure;
        });
      });
      return joined(std::move(found));
    };
  };
  return {
      .name = "objects",
      .purpose = "Tags the things that a detector finds",
      .takes = {Type::kFrames},
      .heavy = true,
      .parameters =
          {model_parameter(inference::kGeneralDetector),
           {"classes", kWords, "", "the only ones to look for"},
           least_score_parameter("confidence", 0.5),
           frames_parameter(150),
           {"lines", kWhole, "360", "on the shorter side of the model's input", 64, 2160, {}, {"192", "256", "480"}},
           precision_parameter()},
      .make = make};
}

Kind faces_kind() {
  const auto make = [](const Settings& settings, const Context& context, const InferenceClient& client) -> Work {
    const auto finder = lazy_model<inference::FaceFinder>(settings, inference::Head::kYunet, context, client,
                                                          picture_options_in(settings));
    return [=](const Input& input) -> Value {
      ptrdiff_t most = 0;
      for (const Frame& frame : input.sampled_frames().gated(Change::kPassing).spread(settings.whole("frames"))) {
        if (context.stopped()) break;
        most = std::max(most, std::ranges::count_if(finder->find(frame), [&](const inference::Face& face) {
                          return face.score >= settings.number("confidence");
                        }));
      }
      return static_cast<double>(most);
    };
  };
  return {.name = "faces",
          .purpose = "Counts the most faces that are seen at once",
          .takes = {Type::kFrames},
          .gives = Type::kNumber,
          .heavy = true,
          .parameters = {model_parameter(inference::kDefaultFaceFinder), least_score_parameter("confidence", 0.8),
                         frames_parameter(24), side_parameter({"320", "480"}), precision_parameter()},
          .make = make};
}

}  // namespace saccade::operators
