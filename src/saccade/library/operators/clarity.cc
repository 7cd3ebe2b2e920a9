#include "saccade/library/operators/catalogue.h"
#include "saccade/library/operators/pixels.h"

namespace saccade::operators {
namespace {

constexpr int kJudgedLines = 720;

/// For each strong edge that the rows or the columns cross: its steepest step over its whole rise.
void add_steepness(const Image<uint8_t>& picture, bool down, std::vector<float>& steepness) {
  constexpr int kWidest = 48, kLeastRise = 40, kEveryLine = 4;
  const auto [width, height] = size_of(picture);
  const int length = down ? height : width;
  for (int line = 0; line < (down ? width : height); line += kEveryLine) {
    const auto at = [&](int place) -> int { return down ? picture(place, line) : picture(line, place); };
    for (int start = 0, end = 0; start + 1 < length; start = std::max(end, start + 1)) {
      const int sign = at(start + 1) > at(start) ? 1 : -1;
      int steepest = 0;
      for (end = start; end + 1 < length && end < start + kWidest && sign * (at(end + 1) - at(end)) > 0; ++end)
        steepest = std::max(steepest, sign * (at(end + 1) - at(end)));
      if (const int rise = sign * (at(end) - at(start)); rise >= kLeastRise)
        steepness.push_back(static_cast<float>(steepest) / rise);
    }
  }
}

/// Nothing if it has too few edges to tell.
std::optional<double> clarity_of(const Frame& frame) {
  constexpr size_t kFewestEdges = 20;
  constexpr double kSharp = 0.6;  // a good camera's, once compressed
  const Size size = within_lines(frame.size, kJudgedLines);
  const Image<uint8_t> picture = picture_of(frame, size);
  std::vector<float> steepness;
  for (const bool down : {false, true}) add_steepness(picture, down, steepness);
  if (steepness.size() < kFewestEdges) return std::nullopt;
  // A blurred background is no fault, so the sharper edges count.
  const auto sharper = steepness.begin() + steepness.size() * 3 / 4;
  std::ranges::nth_element(steepness, sharper);
  return std::min(1.0, *sharper / kSharp) * size.shorter() / kJudgedLines;
}

}  // namespace

Kind clarity_kind() {
  return {.name = "clarity",
          .purpose = "Says how sharp it looks, from 0 to 1; 1 is sharp at 720 lines",
          .takes = {Type::kFrames},
          .gives = Type::kNumber,
          .parameters = {frames_parameter(8)},
          .make = [](const Settings& settings, const Context&, const InferenceClient&) -> Work {
            return [most = settings.whole("frames")](const Input& input) -> Value {
              std::vector<double> all;
              for (const Frame& frame : input.sampled_frames().spread(most)) {
                if (const std::optional<double> clarity = clarity_of(frame)) all.push_back(*clarity);
              }
              std::ranges::sort(all);
              return all.empty() ? 0 : std::round(100 * all[all.size() / 2]) / 100;
            };
          }};
}

}  // namespace saccade::operators
