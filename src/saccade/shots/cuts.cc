#include <vector>

#include "saccade/shots/finders.h"

namespace saccade::shots {
namespace {

/// The usual `measure` of the steps on one side of a frame. Repeated frames, as in animation, are no steps, and a
/// picture that is held for longer ends the movement.
template <class Measure>
std::optional<float> usual(const Reel& reel, int64_t frame, int direction, const Measure& measure) {
  constexpr size_t kSteps = 4;
  if (reel.is_slides() || !reel.has(frame + direction) || !reel.has(frame + direction - 1)) return std::nullopt;
  const float repeat = 0.06F * reel.change_into(frame);
  std::vector<float> steps;
  int64_t held = 0;
  for (int64_t at = frame + direction;
       steps.size() < kSteps && held < reel.frames_in(0.2s) && reel.has(at) && reel.has(at - 1); at += direction) {
    held = reel.change_into(at) > repeat ? 0 : held + 1;
    if (held == 0) steps.push_back(measure(at));
  }
  // The largest may be another cut.
  std::ranges::sort(steps, std::greater());
  return steps.size() > 1 ? steps[1] : 0;
}

template <class Measure>
float unrest(const Reel& reel, int64_t frame, const Measure& measure) {
  const std::optional<float> before = usual(reel, frame, -1, measure);
  const std::optional<float> after = usual(reel, frame, 1, measure);
  return before && after ? (*before + *after) / 2 : before.value_or(after.value_or(0));
}

/// The least mismatch across the frame: after a flash or something rushing past, the scene is there again.
float lasting_mismatch(const Reel& reel, int64_t frame) {
  constexpr float kGlare = 60;
  const bool glare = std::abs(reel[frame].brightness - reel[frame - 1].brightness) > kGlare;
  const int64_t reach = reel.frames_in(glare ? 0.45s : 0.2s);
  const auto nearest = [&](int64_t anchor, int64_t first, int64_t last) {
    float least = HUGE_VALF;
    for (int64_t other = std::max(first, reel.begin()); other <= std::min(last, reel.end() - 1);
         other += 1 + reach / 12) {
      if (reel[other].blank() == reel[anchor].blank()) least = std::min(least, mismatch(reel[anchor], reel[other]));
    }
    return least;
  };
  float least = reel.mismatch_into(frame);
  least = std::min({least, nearest(frame - 1, frame + 1, frame + reach), nearest(frame, frame - 1 - reach, frame - 2)});
  for (int64_t apart = 1; apart <= 2 && apart < reach && reel.has(frame - 1 - apart); ++apart)
    least = std::min(least, nearest(frame - 1 - apart, frame + apart, frame + apart));
  return least;
}

}  // namespace

std::optional<Transition> cut_at(const Reel& reel, int64_t frame, float caution) {
  const Sketch& before = reel[frame - 1];
  const Sketch& after = reel[frame];
  if (before.blank() != after.blank()) return std::nullopt;
  const float step = reel.change_into(frame);
  if (step < caution * (1 + 0.06F * (before.contrast + after.contrast))) return std::nullopt;
  const float standing_out = step / (unrest(reel, frame, [&](int64_t at) { return reel.change_into(at); }) + 0.5F);
  if (standing_out < 1.3F) return std::nullopt;

  float needed = caution * 0.32F - 0.05F * std::min(std::log2(standing_out), 2.5F);
  if (reel.mismatch_into(frame) < needed) return std::nullopt;
  const float usual_mismatch = unrest(reel, frame, [&](int64_t at) { return reel.mismatch_into(at); });
  needed += 0.65F * usual_mismatch + std::min(0.5F * standing_share(before, after), 0.15F);
  if (reel.mismatch_into(frame) < needed || lasting_mismatch(reel, frame) < needed) return std::nullopt;
  return Transition::cut(frame, reel.mismatch_into(frame) - usual_mismatch + step / 255);
}

}  // namespace saccade::shots
