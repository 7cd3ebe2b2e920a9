#include "saccade/library/match/borders.h"
#include "saccade/library/operators/catalogue.h"
#include "saccade/library/operators/pixels.h"

namespace saccade::operators {
namespace {

Value layout_of(const Input& input) {
  constexpr int kLines = 180, kFrames = 16;
  constexpr double kThinnestBars = 0.04, kNearlySquare = 1.15, kWide = 2.2;
  const SampledFrames& sample = input.sampled_frames();
  match::Borders borders;
  for (const Frame& frame : sample.spread(kFrames)) borders.add(picture_of(frame, within_lines(frame.size, kLines)));
  const Box window = borders.window();
  const double shape = window.width() * sample.size.width / (window.height() * sample.size.height);

  Mentions tags;
  const auto tag_if = [&](bool holds, const char* tag) {
    if (holds) tags.push_back({.text = tag, .span = {0s, span_of(sample.frames.back()).end}});
  };
  tag_if(shape > kNearlySquare, "horizontal");
  tag_if(shape < 1 / kNearlySquare, "vertical");
  tag_if(tags.empty(), "square");
  tag_if(shape > kWide, "wide");
  tag_if(window.height() < 1 - kThinnestBars, "letterbox");
  tag_if(window.width() < 1 - kThinnestBars, "pillarbox");
  return tags;
}

}  // namespace

Kind layout_kind() {
  return {.name = "layout",
          .purpose = "Tags the shape inside any bars: horizontal, vertical, square, wide, letterbox, pillarbox",
          .takes = {Type::kFrames},
          .make = [](const Settings&, const Context&, const InferenceClient&) -> Work { return layout_of; }};
}

}  // namespace saccade::operators
