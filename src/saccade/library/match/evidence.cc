#include "saccade/library/match/evidence.h"

namespace saccade::match {
namespace {

using Looks = std::span<const Look* const>;

Image background_of(Looks looks) {
  Image sum = Image::Zero(looks[0]->grey.rows(), looks[0]->grey.cols());
  for (const Look* look : looks) sum += look->grey;
  return (sum - sum.mean()) / looks.size();
}

/// What the background does not explain at any exposure. Noise is cut off, and so is what would drown all else.
Image foreground(const Image& grey, const Image& background, float gain = 1) {
  constexpr float kNoise = 2, kLoudest = 14;
  const float exposure = (grey * background).sum() / (background.square().sum() + 1);
  const Image rest = gain * (grey - grey.mean() - exposure * background);
  return (rest - rest.cwiseMax(-kNoise).cwiseMin(kNoise)).cwiseMax(-kLoudest).cwiseMin(kLoudest);
}

/// 1 where the two have detail, and it agrees less than `least` over all the frames; else 0.
Image differing(Looks a, Looks b, float least) {
  constexpr double kNeighbourhood = 1.3;
  constexpr float kFaint = 0.25F;
  Image excess = Image::Zero(a[0]->grey.rows(), a[0]->grey.cols());
  for (size_t i = 0; i < a.size(); ++i)
    excess += a[i]->pattern * b[i]->pattern - least * (a[i]->pattern.square() + b[i]->pattern.square()) / 2;
  return (blurred(excess, kNeighbourhood) * excess.size() / a.size() < -kFaint * least).cast<float>();
}

double centre_share(const Image& mask) {
  const Eigen::Index top = mask.rows() / 5, left = mask.cols() / 5;
  return mask.block(top, left, mask.rows() - 2 * top, mask.cols() - 2 * left).mean();
}

constexpr float kCovered = 0.35F;
constexpr double kClearOfNoise = 150;

struct LookPairs {
  LookPairs(Overlay& overlay, std::span<const ThumbnailPair> pairs) {
    for (const ThumbnailPair pair : pairs) {
      seen.push_back(&overlay.query(pair.query));
      stored.push_back(&overlay.candidate(pair.candidate));
    }
  }
  std::vector<const Look*> seen, stored;
};

std::vector<Motion> motion_by_frame(Overlay& overlay, std::span<const ThumbnailPair> pairs) {
  constexpr float kMostGain = 3;
  const auto [seen, stored] = LookPairs(overlay, pairs);
  float seen_contrast = 1, stored_contrast = 1;
  for (size_t i = 0; i < pairs.size(); ++i) {
    seen_contrast += seen[i]->contrast;
    stored_contrast += stored[i]->contrast;
  }
  Image covered = differing(seen, stored, kCovered);
  if (overlay.cover().size() > 0) covered = covered.max(overlay.cover());
  const Image seen_background = background_of(seen), stored_background = background_of(stored);
  const float gain = std::clamp(stored_contrast / seen_contrast, 1 / kMostGain, kMostGain);
  std::vector<Motion> frames;
  for (size_t i = 0; i < pairs.size(); ++i) {
    const Image a = foreground(seen[i]->grey, seen_background, gain),
                b = foreground(stored[i]->grey, stored_background);
    frames.push_back({(a.square() * (1 - covered)).sum(), (b.square() * (1 - covered)).sum(),
                      (a * b * (1 - covered)).sum(), std::max(a.square().sum(), b.square().sum()), covered.mean(),
                      centre_share(covered), 1});
    Motion& frame = frames.back();
    frame.alike_frames = frame.shared > kClearOfNoise && frame.agreement() > 0.6 ? 1 : 0;
    if (frame.contradicts()) frame.opposed = std::max(frame.query, frame.candidate);
  }
  return frames;
}

}  // namespace

Motion& Motion::operator+=(const Motion& other) {
  query += other.query;
  candidate += other.candidate;
  shared += other.shared;
  anywhere += other.anywhere;
  hidden += other.hidden;
  hidden_centre += other.hidden_centre;
  frames += other.frames;
  alike_frames += other.alike_frames;
  opposed += other.opposed;
  return *this;
}

bool Motion::still() const { return anywhere <= 12.0 * frames; }

bool Motion::confirms() const {
  constexpr double kLeastEnergy = 60, kLeastInView = 0.15;
  // Two cars in one lane agree by up to three quarters, but not for long. A faint movement agrees no more with itself.
  const bool lasting = alike_frames >= std::max(20, frames * 2 / 3);
  const double least_agreement = shared > kClearOfNoise * frames && !lasting ? 0.8 : 0.7;
  return agreement() >= least_agreement && shared >= std::max(kLeastEnergy, kLeastInView * anywhere);
}

bool Motion::contradicts() const { return !still() && agreement() < 0.4; }

Motion compare_motion(Overlay& overlay, std::span<const ThumbnailPair> pairs) {
  constexpr double kOutlying = 4;
  if (pairs.empty()) return {};
  const std::vector<Motion> frames = motion_by_frame(overlay, pairs);
  Motion all;
  std::vector<double> mismatches;
  for (const Motion& frame : frames) {
    all += frame;
    mismatches.push_back(frame.mismatch());
  }
  // A flash or a cut may fall on one side's sample and beside the other's.
  std::ranges::sort(mismatches);
  const double most = std::max(kOutlying * mismatches[mismatches.size() / 2], mismatches[mismatches.size() * 2 / 3]);
  if (mismatches.back() <= most || all.confirms()) return all;
  std::vector<ThumbnailPair> usual;
  for (size_t i = 0; i < pairs.size(); ++i) {
    if (frames[i].mismatch() <= most) usual.push_back(pairs[i]);
  }
  Motion motion{.anywhere = all.anywhere,
                .hidden = all.hidden,
                .hidden_centre = all.hidden_centre,
                .frames = all.frames,
                .alike_frames = all.alike_frames,
                .opposed = all.opposed};
  for (const Motion& frame : motion_by_frame(overlay, usual)) motion += {frame.query, frame.candidate, frame.shared};
  return motion;
}

Image find_cover(Overlay& overlay, std::span<const ThumbnailPair> pairs) {
  constexpr float kLeastDifference = 12, kShareOfContrast = 0.45F, kTouched = 0.15F;
  const LookPairs looks(overlay, pairs);
  const Image seen = background_of(looks.seen), stored = background_of(looks.stored);
  Image clear = 1 - differing(looks.seen, looks.stored, kCovered);
  for (int round = 0; round < 3; ++round) {
    const auto mean = [&](const Image& image) { return (image * clear).sum() / (clear.sum() + 1e-3F); };
    const Image a = seen - mean(seen), b = stored - mean(stored);
    const Image rest = a - b * mean(a * b) / (mean(b.square()) + 1);
    clear = (rest.abs() <= std::max(kLeastDifference, kShareOfContrast * std::sqrt(mean(a.square())))).cast<float>();
  }
  return (blurred(1 - clear, 0.7) > kTouched).cast<float>();
}

float least_agreement(const Look& a, const Look& b) {
  const Eigen::Index rows = a.pattern.rows() - 1, columns = a.pattern.cols() - 1;
  float least = 1;
  for (const auto [top, left, bottom, right] : {std::array{0, 0, 0, 1}, {0, 0, 1, 0}, {0, 0, 1, 1}, {0, 1, 1, 0}}) {
    const auto steps = [&](const Look& look) -> Image {
      return look.pattern.block(top, left, rows, columns) - look.pattern.block(bottom, right, rows, columns);
    };
    const Image one = steps(a), other = steps(b);
    least = std::min(least, (one * other).sum() / std::sqrt(one.square().sum() * other.square().sum() + 1e-9F));
  }
  return least;
}

double differing_centre(const Look& a, const Look& b, float least) {
  return centre_share(differing(std::array{&a}, std::array{&b}, least));
}

bool shows_another_moment(const Look& picture, const Look& frame, Looks others) {
  constexpr float kFixedCamera = 0.6F, kBusy = 0.5F, kLeastEnergy = 80, kLeastAgreement = 0.45F;
  const Image background = background_of(others);
  if (similarity(frame, Look::of(background)) < kFixedCamera) return false;
  // Where nothing ever moves, a difference is an edit.
  Image unrest = Image::Zero(background.rows(), background.cols());
  for (const Look* other : others) unrest += foreground(other->grey, background).square() / others.size();
  const Image busy = (unrest > kBusy).cast<float>();
  const Image a = foreground(picture.grey, background, frame.contrast / (picture.contrast + 1e-3F)) * busy;
  const Image b = foreground(frame.grey, background) * busy;
  const float a_energy = a.square().sum(), b_energy = b.square().sum();
  return std::max(a_energy, b_energy) > kLeastEnergy &&
         (a * b).sum() <= kLeastAgreement * std::sqrt(a_energy * b_energy);
}

}  // namespace saccade::match
