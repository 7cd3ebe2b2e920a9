#include "saccade/shots/finders.h"

namespace saccade::shots {
namespace {

/// (a - origin) . (b - origin), over the layouts.
float product(const Sketch& origin, const Sketch& a, const Sketch& b) {
  int sum = 0;
  for (size_t i = 0; i < sizeof origin.layout; ++i)
    sum += static_cast<int16_t>(a.layout[i] - origin.layout[i]) * static_cast<int16_t>(b.layout[i] - origin.layout[i]);
  return static_cast<float>(sum);
}

/// How unlike a steady blend of two frames those between them are.
struct Blend {
  float astray = 0;  ///< From the line between the two, in its lengths.
  float uneven = 0;  ///< From a steady pace along it.
  float detail = 0;  ///< In the middle, over that at the ends. Unrelated pictures halve it; motion keeps it.

  [[nodiscard]] float fault() const { return astray + uneven + detail; }
};

Blend blend_between(const Reel& reel, int64_t from, int64_t to) {
  const Sketch& a = reel[from];
  const Sketch& b = reel[to];
  const float length = product(a, b, b) + 1;
  const int64_t parts = std::min(to - from, 8L);
  Blend blend;
  float detail = 0;
  float expected_loss = 0;
  for (int64_t part = 1; part < parts; ++part) {
    const int64_t at = from + ((to - from) * part + parts / 2) / parts;
    const float due = static_cast<float>(at - from) / (to - from);
    const float along = product(a, reel[at], b) / length;
    blend.astray += product(a, reel[at], reel[at]) / length - along * along;
    blend.uneven += (along - due) * (along - due);
    const float whole = std::lerp(a.detail, b.detail, due) + 1;
    detail += 1 - reel[at].detail / whole;
    expected_loss += 4 * due * (1 - due);
  }
  return {std::sqrt(std::max(blend.astray, 0.0F) / (parts - 1)), std::sqrt(blend.uneven / (parts - 1)),
          1 - detail / expected_loss};
}

}  // namespace

std::optional<Transition> dissolve_at(const Reel& reel, int64_t frame, float caution) {
  std::optional<Transition> best;
  for (int64_t half = 2; half <= reel.frames_in(2s); half += (half + 2) / 3) {
    if (frame % (1 + half / 6) != 0) continue;
    const int64_t from = frame - half;
    const int64_t to = frame + half;
    if (!reel.has(from) || !reel.has(to)) break;
    const Sketch& a = reel[from];
    const Sketch& b = reel[to];
    if (a.blank() || b.blank() || reel[frame].detail > 0.9F * (a.detail + b.detail) / 2) continue;
    if (change(a, b) < caution * (3 + 0.15F * (a.contrast + b.contrast))) continue;
    const Blend blend = blend_between(reel, from, to);
    if (blend.astray > 0.34F || blend.uneven > 0.14F || blend.detail > 0.85F) continue;
    constexpr float kUnrelated = 0.6F;
    const auto strength = [&](float apart) {
      return 1.05F - blend.fault() + 0.5F * (std::min(apart, kUnrelated) - kUnrelated * caution);
    };
    const float to_beat = best ? best->strength : 0;
    if (strength(kUnrelated) <= to_beat) continue;
    const float apart = mismatch(a, b) - standing_share(a, b);
    if (apart > 0.32F * caution && strength(apart) > to_beat)
      best = {Transition::Kind::kDissolve, frame, from + 1, to, strength(apart)};
  }
  return best;
}

}  // namespace saccade::shots
