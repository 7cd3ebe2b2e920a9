#include "saccade/shots/detectors.h"

namespace saccade::shots {
namespace {

/// (a - origin) . (b - origin), over the layouts.
float product(const FrameSignature& origin, const FrameSignature& a, const FrameSignature& b) {
  int sum = 0;
  for (size_t i = 0; i < sizeof origin.layout; ++i)
    sum += static_cast<int16_t>(a.layout[i] - origin.layout[i]) * static_cast<int16_t>(b.layout[i] - origin.layout[i]);
  return static_cast<float>(sum);
}

/// How unlike a linear blend of two frames those between them are. DissolveOptions explains the three.
struct BlendError {
  float residual = 0, pace = 0, kept_detail = 0;

  [[nodiscard]] float total() const { return residual + pace + kept_detail; }
};

BlendError blend_error(const SignatureBuffer& buffer, int64_t from, int64_t to) {
  const FrameSignature& a = buffer[from];
  const FrameSignature& b = buffer[to];
  const float length = product(a, b, b) + 1;
  const int64_t parts = std::min(to - from, 8L);
  BlendError blend;
  float detail = 0;
  float expected_loss = 0;
  for (int64_t part = 1; part < parts; ++part) {
    const int64_t at = from + ((to - from) * part + parts / 2) / parts;
    const float due = static_cast<float>(at - from) / (to - from);
    const float along = product(a, buffer[at], b) / length;
    blend.residual += product(a, buffer[at], buffer[at]) / length - along * along;
    blend.pace += (along - due) * (along - due);
    const float whole = std::lerp(a.detail, b.detail, due) + 1;
    detail += 1 - buffer[at].detail / whole;
    expected_loss += 4 * due * (1 - due);
  }
  return {std::sqrt(std::max(blend.residual, 0.0F) / (parts - 1)), std::sqrt(blend.pace / (parts - 1)),
          1 - detail / expected_loss};
}

}  // namespace

std::optional<Transition> dissolve_at(const SignatureBuffer& buffer, int64_t frame, const DissolveOptions& options,
                                      float threshold_scale) {
  std::optional<Transition> best;
  for (int64_t half = 2; half <= buffer.frames_in(options.max_half_length); half += (half + 2) / 3) {
    if (frame % (1 + half / 6) != 0) continue;
    const int64_t from = frame - half;
    const int64_t to = frame + half;
    if (!buffer.has(from) || !buffer.has(to)) break;
    const FrameSignature& a = buffer[from];
    const FrameSignature& b = buffer[to];
    if (a.blank() || b.blank() || buffer[frame].detail > options.max_middle_detail * (a.detail + b.detail) / 2)
      continue;
    const float min_change = options.min_change + options.min_change_per_contrast * (a.contrast + b.contrast);
    if (change(a, b) < threshold_scale * min_change) continue;
    const BlendError error = blend_error(buffer, from, to);
    if (error.residual > options.max_residual || error.pace > options.max_pace_error ||
        error.kept_detail > options.max_kept_detail)
      continue;
    const float unrelated = options.unrelated_mismatch;
    const auto strength = [&](float apart) {
      return options.max_total_error - error.total() +
             options.mismatch_weight * (std::min(apart, unrelated) - unrelated * threshold_scale);
    };
    const float to_beat = best ? best->strength : 0;
    if (strength(unrelated) <= to_beat) continue;
    const float apart = mismatch(a, b) - static_share(a, b);
    if (apart > options.min_mismatch * threshold_scale && strength(apart) > to_beat)
      best = {Transition::Kind::kDissolve, frame, from + 1, to, strength(apart)};
  }
  return best;
}

}  // namespace saccade::shots
