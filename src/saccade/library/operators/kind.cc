#include "saccade/library/operators/kind.h"

namespace saccade::operators {

using Form = Parameter::Form;

const SampledFrames& Input::sampled_frames() const {
  return std::get<SampledFrames>(
      **std::ranges::find_if(values, [](const auto& value) { return std::holds_alternative<SampledFrames>(*value); }));
}

Mentions Input::mentions() const {
  Mentions all;
  for (const auto& value : values) {
    if (const auto* some = std::get_if<Mentions>(value.get())) all.insert(all.end(), some->begin(), some->end());
  }
  return all;
}

Parameter model_parameter(std::optional<std::string> usual) {
  return {"model", Form::kModel, std::move(usual), "a name from 'saccade models list', or an ONNX file"};
}

Parameter precision_parameter() {
  return {.name = "precision",
          .form = Form::kChoice,
          .usual = "auto",
          .meaning = "auto takes 16 bits where that is faster",
          .choices = {"auto", "f32"},
          .variants = {"auto", "f32"}};
}

Parameter side_parameter(std::vector<std::string> variants) {
  return {"side", Form::kWhole, "0", "of the model's input, in pixels; 0 is its usual one",
          0,      2048,         {},  std::move(variants)};
}

Parameter frames_parameter(int usual) {
  return {"frames",
          Form::kWhole,
          std::to_string(usual),
          "the most to look at",
          1,
          10'000,
          {},
          {std::to_string(usual / 4), std::to_string(usual / 2), std::to_string(2 * usual)}};
}

Parameter least_score_parameter(const char* name, double usual) {
  Parameter parameter{name, Form::kNumber, std::format("{}", usual), "the least score that counts"};
  for (const double change : {-0.2, -0.1, 0.1, 0.2})
    parameter.variants.push_back(std::format("{:.2}", std::clamp(usual + change, 0.05, 0.95)));
  return parameter;
}

inference::RuntimeOptions runtime_in(const Settings& settings) {
  return {.full_precision = settings.text("precision") == "f32"};
}

inference::PictureOptions picture_options_in(const Settings& settings) {
  const int side = settings.whole("side");
  return {runtime_in(settings), side > 0 ? std::optional(side) : std::nullopt};
}

}  // namespace saccade::operators
