#include "saccade/shots/finders.h"

namespace saccade::shots {
namespace {

constexpr float kFadeStrength = 10;  // beyond that of any cut or dissolve

/// From the blank frame at `foot`, the first frame in `direction` whose picture is whole. None if no clear one comes.
std::optional<int64_t> top_of_ramp(const Reel& reel, int64_t foot, int direction) {
  constexpr float kClear = 5;
  constexpr float kLevelling = 0.35F;  // of the slope so far
  const int64_t ahead = std::max(2L, reel.frames_in(0.12s));
  for (int64_t length = 1; length < reel.frames_in(4s); ++length) {
    const int64_t at = foot + direction * length;
    if (!reel.has(at) || reel[at].blank()) return std::nullopt;
    if (reel[at].contrast < kClear) continue;
    const int64_t further = std::clamp(at + direction * ahead, reel.begin(), reel.end() - 1);
    const float slope = (reel[at].contrast - reel[foot].contrast) / length;
    if (reel[further].contrast - reel[at].contrast <= kLevelling * slope * ahead) return at;
  }
  const int64_t last = foot + direction * reel.frames_in(4s);
  return reel.has(last) && reel[last].contrast > 3 * kClear ? std::optional(last) : std::nullopt;
}

/// How many blank frames there are from this one on, up to `most`.
int64_t blank_run(const Reel& reel, int64_t frame, int direction, int64_t most) {
  int64_t length = 0;
  while (length < most && reel.has(frame + direction * length) && reel[frame + direction * length].blank()) ++length;
  return length;
}

Transition fade(Transition::Kind kind, int64_t frame, int64_t first, int64_t end) {
  return first == end ? Transition::cut(frame, kFadeStrength) : Transition{kind, frame, first, end, kFadeStrength};
}

/// A quick fade has no frame that is quite blank. Its picture changes at the bottom, and nowhere else.
std::optional<Transition> dip_at(const Reel& reel, int64_t frame) {
  if (!reel.has(frame - 2) || !reel.has(frame + 2)) return std::nullopt;
  const float bottom = reel[frame].contrast;
  if (bottom > reel[frame - 1].contrast || bottom >= reel[frame + 1].contrast ||
      1.5F * bottom > std::min(reel[frame - 2].contrast, reel[frame + 2].contrast)) {
    return std::nullopt;
  }
  const int64_t next = frame + (reel.mismatch_into(frame) > reel.mismatch_into(frame + 1) ? 0 : 1);
  const std::optional<int64_t> before = top_of_ramp(reel, next - 1, -1);
  const std::optional<int64_t> after = top_of_ramp(reel, next, 1);
  if (!before || !after || 3 * reel[next - 1].contrast > reel[*before].contrast ||
      3 * reel[next].contrast > reel[*after].contrast) {
    return std::nullopt;
  }
  const float inside = std::max(reel.mismatch_into(next - 1), reel.mismatch_into(next + 1));
  if (mismatch(reel[next - 2], reel[next + 1]) < std::max(0.35F, inside + 0.1F)) return std::nullopt;
  return fade(Transition::Kind::kFade, next, *before + 1, *after);
}

}  // namespace

std::optional<Transition> fade_at(const Reel& reel, int64_t frame) {
  using enum Transition::Kind;
  if (reel[frame].blank() == reel[frame - 1].blank()) return reel[frame].blank() ? std::nullopt : dip_at(reel, frame);
  const int64_t own_shot = std::max(2L, reel.frames_in(0.3s));
  if (reel[frame - 1].blank()) {
    const int64_t run = blank_run(reel, frame - 1, -1, own_shot);
    const std::optional<int64_t> top = top_of_ramp(reel, frame - 1, 1);
    const bool joined = run < own_shot && (!reel.has(frame - run - 1) || top_of_ramp(reel, frame - run, -1));
    return top && !joined ? std::optional(fade(kFadeIn, frame, frame, *top)) : std::nullopt;
  }
  const std::optional<int64_t> before = top_of_ramp(reel, frame, -1);
  if (!before) return std::nullopt;
  const int64_t run = blank_run(reel, frame, 1, own_shot);
  const std::optional<int64_t> after = run < own_shot ? top_of_ramp(reel, frame + run - 1, 1) : std::nullopt;
  if (!after) return fade(kFadeOut, frame, *before + 1, frame);

  // The longer the picture was away, the less it may have changed to be the same shot after a flash or a dropout.
  const bool brief = *after - *before <= reel.frames_in(0.5s);
  if (mismatch(reel[*before], reel[*after]) < (brief ? 0.45F : 0.15F)) return std::nullopt;
  return fade(kFade, frame + run / 2, *before + 1, *after);
}

}  // namespace saccade::shots
