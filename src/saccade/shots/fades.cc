#include "saccade/shots/detectors.h"

namespace saccade::shots {
namespace {

constexpr float kFadeStrength = 10;  // beyond that of any cut or dissolve

/// From the blank frame at `foot`, the first frame in `direction` whose picture is whole. None if no clear one comes.
std::optional<int64_t> top_of_ramp(const SignatureBuffer& buffer, int64_t foot, int direction,
                                   const FadeOptions& options) {
  const int64_t ahead = std::max(2L, buffer.frames_in(options.slope_time));
  for (int64_t length = 1; length < buffer.frames_in(options.max_ramp); ++length) {
    const int64_t at = foot + direction * length;
    if (!buffer.has(at) || buffer[at].blank()) return std::nullopt;
    if (buffer[at].contrast < options.min_contrast) continue;
    const int64_t further = std::clamp(at + direction * ahead, buffer.begin(), buffer.end() - 1);
    const float slope = (buffer[at].contrast - buffer[foot].contrast) / length;
    if (buffer[further].contrast - buffer[at].contrast <= options.top_slope_share * slope * ahead) return at;
  }
  const int64_t last = foot + direction * buffer.frames_in(options.max_ramp);
  return buffer.has(last) && buffer[last].contrast > options.min_slow_ramp_contrast ? std::optional(last)
                                                                                    : std::nullopt;
}

/// How many blank frames there are from this one on, up to `most`.
int64_t blank_run(const SignatureBuffer& buffer, int64_t frame, int direction, int64_t most) {
  int64_t length = 0;
  while (length < most && buffer.has(frame + direction * length) && buffer[frame + direction * length].blank())
    ++length;
  return length;
}

Transition fade(Transition::Kind kind, int64_t frame, int64_t first, int64_t end) {
  return first == end ? Transition::cut(frame, kFadeStrength) : Transition{kind, frame, first, end, kFadeStrength};
}

/// A quick fade has no frame that is quite blank. Its picture changes at the bottom, and nowhere else.
std::optional<Transition> dip_at(const SignatureBuffer& buffer, int64_t frame, const FadeOptions& options) {
  if (!buffer.has(frame - 2) || !buffer.has(frame + 2)) return std::nullopt;
  const float bottom = buffer[frame].contrast;
  if (bottom > buffer[frame - 1].contrast || bottom >= buffer[frame + 1].contrast ||
      options.min_dip_steepness * bottom > std::min(buffer[frame - 2].contrast, buffer[frame + 2].contrast)) {
    return std::nullopt;
  }
  const int64_t next = frame + (buffer.mismatch_into(frame) > buffer.mismatch_into(frame + 1) ? 0 : 1);
  const std::optional<int64_t> before = top_of_ramp(buffer, next - 1, -1, options);
  const std::optional<int64_t> after = top_of_ramp(buffer, next, 1, options);
  if (!before || !after || options.min_dip_depth * buffer[next - 1].contrast > buffer[*before].contrast ||
      options.min_dip_depth * buffer[next].contrast > buffer[*after].contrast) {
    return std::nullopt;
  }
  const float inside = std::max(buffer.mismatch_into(next - 1), buffer.mismatch_into(next + 1));
  if (mismatch(buffer[next - 2], buffer[next + 1]) <
      std::max(options.min_dip_mismatch, inside + options.dip_mismatch_margin))
    return std::nullopt;
  return fade(Transition::Kind::kFade, next, *before + 1, *after);
}

}  // namespace

std::optional<Transition> fade_at(const SignatureBuffer& buffer, int64_t frame, const FadeOptions& options) {
  using enum Transition::Kind;
  if (buffer[frame].blank() == buffer[frame - 1].blank())
    return buffer[frame].blank() ? std::nullopt : dip_at(buffer, frame, options);
  const int64_t own_shot = std::max(2L, buffer.frames_in(options.min_blank_shot));
  if (buffer[frame - 1].blank()) {
    const int64_t run = blank_run(buffer, frame - 1, -1, own_shot);
    const std::optional<int64_t> top = top_of_ramp(buffer, frame - 1, 1, options);
    const bool joined =
        run < own_shot && (!buffer.has(frame - run - 1) || top_of_ramp(buffer, frame - run, -1, options));
    return top && !joined ? std::optional(fade(kFadeIn, frame, frame, *top)) : std::nullopt;
  }
  const std::optional<int64_t> before = top_of_ramp(buffer, frame, -1, options);
  if (!before) return std::nullopt;
  const int64_t run = blank_run(buffer, frame, 1, own_shot);
  const std::optional<int64_t> after = run < own_shot ? top_of_ramp(buffer, frame + run - 1, 1, options) : std::nullopt;
  if (!after) return fade(kFadeOut, frame, *before + 1, frame);

  // The longer the picture was away, the less it may have changed to be the same shot after a flash or a dropout.
  const bool brief = *after - *before <= buffer.frames_in(options.brief_time);
  if (mismatch(buffer[*before], buffer[*after]) < (brief ? options.min_brief_mismatch : options.min_mismatch))
    return std::nullopt;
  return fade(kFade, frame + run / 2, *before + 1, *after);
}

}  // namespace saccade::shots
