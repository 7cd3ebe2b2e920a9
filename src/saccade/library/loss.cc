#include "saccade/library/loss.h"

#include <Eigen/Core>

#include "saccade/base/error.h"

namespace saccade::library {
namespace {

/// Whether `part` is silent, or rises and falls as `whole` does after some shift.
bool is_heard_in(const std::vector<float>& part, const std::vector<float>& whole) {
  constexpr float kSilence = 1e-3F, kLeastCorrelation = 0.85F, kEven = 0.05F;
  const Eigen::Map<const Eigen::ArrayXf> a(part.data(), std::ssize(part)), b(whole.data(), std::ssize(whole));
  if ((a < kSilence).all()) return true;
  if ((b < kSilence).all()) return false;
  const Eigen::Index shortest = std::min(a.size(), b.size());
  const Eigen::Index reach = std::min<Eigen::Index>(shortest / 8, 60 * media::Loudness::kRate);
  const Eigen::Index first = std::min<Eigen::Index>(0, b.size() - a.size()) - reach;
  for (Eigen::Index shift = first; shift <= std::max<Eigen::Index>(0, b.size() - a.size()) + reach; ++shift) {
    const Eigen::Index start = std::max<Eigen::Index>(0, -shift), count = std::min(a.size(), b.size() - shift) - start;
    const auto x = a.segment(start, count), y = b.segment(start + shift, count);
    const Eigen::ArrayXf u = x / (x.mean() + 1e-9F) - 1, v = y / (y.mean() + 1e-9F) - 1;
    // Two even sounds have nothing else to differ in.
    const float even = kEven * kEven;
    if ((u * v).mean() + even >= kLeastCorrelation * std::sqrt((u.square().mean() + even) * (v.square().mean() + even)))
      return true;
  }
  return false;
}

}  // namespace

std::optional<std::string> LossCheck::objection_to_moving(const Location& spare) try {
  constexpr Seconds kNegligible = 1s;
  const std::string kept = kept_.path.string();
  if (kept_.presence() != Presence::kPresent || spare.presence() != Presence::kPresent)
    return std::format("it or {} has changed", kept);
  if (spare.digest == kept_.digest) {
    if (same_bytes(spare.path, kept_.path, stop_)) return std::nullopt;
    return std::format("it differs in places from {}, so one of them may be damaged", kept);
  }
  if (spare.duration == 0s) return std::nullopt;
  if (spare.duration > kept_.duration + kNegligible)
    return std::format("it is {:.0f} s longer than {}", (spare.duration - kept_.duration).count(), kept);
  const media::Loudness sound = media::loudness_of(spare.path, stop_);
  if (sound.tracks == 0) return std::nullopt;
  if (!kept_sound_) kept_sound_ = media::loudness_of(kept_.path, stop_);
  if (!is_heard_in(sound.levels, kept_sound_->levels)) return std::format("its sound is not that of {}", kept);
  if (sound.tracks > std::max(1, kept_sound_->tracks) || (sound.levels.empty() && kept_sound_->tracks == 0))
    return std::format("it has more tracks of sound or subtitles than {}", kept);
  return std::nullopt;
} catch (const Error& error) {
  return error.what();
}

}  // namespace saccade::library
