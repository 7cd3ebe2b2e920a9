#include <numeric>

#include "saccade/inference/classifier.h"
#include "saccade/inference/embedder.h"
#include "saccade/library/operators/catalogue.h"

// Operators for any model that takes a whole picture.
namespace saccade::operators {

Kind classify_kind() {
  const auto make = [](const Settings& settings, const Context& context, const InferenceClient& client) -> Work {
    const auto classifier = lazy_model<inference::Classifier>(settings, inference::Head::kClassifier, context, client,
                                                              picture_options_in(settings));
    return [=](const Input& input) -> Value {
      Mentions labels;
      for (const Frame& frame : input.sampled_frames().gated(Change::kPassing).spread(settings.whole("frames"))) {
        if (context.stopped()) break;
        const std::vector<float> scores = classifier->classify(frame);
        std::vector<size_t> best(scores.size());
        std::iota(best.begin(), best.end(), 0);
        std::ranges::stable_sort(best, std::greater(), [&](size_t label) { return scores[label]; });
        best.resize(std::min<size_t>(best.size(), settings.whole("top")));
        for (const size_t label : best) {
          if (scores[label] >= settings.number("confidence"))
            labels.push_back({classifier->classes()[label], "", scores[label], span_of(frame)});
        }
      }
      return joined(std::move(labels));
    };
  };
  return {.name = "classify",
          .purpose = "Tags it with the labels of any classifier",
          .takes = {Type::kFrames},
          .heavy = true,
          .parameters = {model_parameter(inference::kDefaultClassifier),
                         least_score_parameter("confidence", 0.3),
                         {"top", Parameter::Form::kWhole, "1", "the most labels for one frame", 1, 100, {}, {"2", "3"}},
                         frames_parameter(8),
                         side_parameter({"128", "160", "192", "288"}),
                         precision_parameter()},
          .make = make};
}

Kind embed_kind() {
  const auto make = [](const Settings& settings, const Context& context, const InferenceClient& client) -> Work {
    const auto embedder = lazy_model<inference::Embedder>(settings, inference::Head::kEmbedding, context, client,
                                                          picture_options_in(settings));
    return [=](const Input& input) -> Value {
      std::vector<float> sum;
      for (const Frame& frame : input.sampled_frames().spread(settings.whole("frames"))) {
        if (context.stopped()) break;
        const std::vector<float> vector = embedder->embed(frame);
        sum.resize(vector.size());
        std::ranges::transform(sum, vector, sum.begin(), std::plus());
      }
      const float length = std::sqrt(std::inner_product(sum.begin(), sum.end(), sum.begin(), 1e-12F));
      for (float& part : sum) part /= length;
      return sum;
    };
  };
  return {.name = "embed",
          .purpose = "Describes it as a vector, with any embedding model",
          .takes = {Type::kFrames},
          .gives = Type::kVector,
          .heavy = true,
          .parameters = {model_parameter(inference::kDefaultEmbedder), frames_parameter(4),
                         side_parameter({"128", "160"}), precision_parameter()},
          .make = make};
}

}  // namespace saccade::operators
