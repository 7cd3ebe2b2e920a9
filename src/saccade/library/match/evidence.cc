#include "saccade/library/match/evidence.h"

namespace saccade::match {
namespace {

using GridImages = std::span<const GridImage* const>;

Image<float> background_of(GridImages images) {
  Image<float> sum = Image<float>::Zero(images[0]->grey.rows(), images[0]->grey.cols());
  for (const GridImage* aligned : images) sum += aligned->grey;
  return (sum - sum.mean()) / images.size();
}

/// What the background does not explain at any exposure. Noise is cut off, and so is what would drown all else.
Image<float> foreground(const Image<float>& grey, const Image<float>& background, const EvidenceOptions& options,
                        float gain = 1) {
  const float exposure = (grey * background).sum() / (background.square().sum() + 1);
  const Image<float> rest = gain * (grey - grey.mean() - exposure * background);
  const float noise = options.noise_level, most = options.max_level;
  return (rest - rest.cwiseMax(-noise).cwiseMin(noise)).cwiseMax(-most).cwiseMin(most);
}

/// 1 where the two have detail, and it agrees less than `least` over all the frames; else 0.
Image<float> differing(GridImages a, GridImages b, float least, const EvidenceOptions& options) {
  Image<float> excess = Image<float>::Zero(a[0]->grey.rows(), a[0]->grey.cols());
  for (size_t i = 0; i < a.size(); ++i)
    excess += a[i]->pattern * b[i]->pattern - least * (a[i]->pattern.square() + b[i]->pattern.square()) / 2;
  const float limit = -options.min_local_detail * least;
  return (image::blurred(excess, options.agreement_sigma) * excess.size() / a.size() < limit).cast<float>();
}

double centre_share(const Image<float>& mask) {
  const Eigen::Index top = mask.rows() / 5, left = mask.cols() / 5;
  return mask.block(top, left, mask.rows() - 2 * top, mask.cols() - 2 * left).mean();
}

struct GridImagePairs {
  GridImagePairs(Overlay& overlay, std::span<const ThumbnailPair> pairs) {
    for (const ThumbnailPair pair : pairs) {
      seen.push_back(&overlay.query(pair.query));
      stored.push_back(&overlay.candidate(pair.candidate));
    }
  }
  std::vector<const GridImage*> seen, stored;
};

std::vector<Motion> motion_by_frame(Overlay& overlay, std::span<const ThumbnailPair> pairs,
                                    const EvidenceOptions& options) {
  const auto [seen, stored] = GridImagePairs(overlay, pairs);
  float seen_contrast = 1, stored_contrast = 1;
  for (size_t i = 0; i < pairs.size(); ++i) {
    seen_contrast += seen[i]->contrast;
    stored_contrast += stored[i]->contrast;
  }
  Image<float> covered = differing(seen, stored, options.covered_agreement, options);
  if (overlay.cover().size() > 0) covered = covered.max(overlay.cover());
  const double other_middle = centre_share(overlay.hidden().size() > 0 ? covered * (1 - overlay.hidden()) : covered);
  const Image<float> seen_background = background_of(seen), stored_background = background_of(stored);
  const float gain = std::clamp(stored_contrast / seen_contrast, 1 / options.max_gain, options.max_gain);
  std::vector<Motion> frames;
  for (size_t i = 0; i < pairs.size(); ++i) {
    const Image<float> a = foreground(seen[i]->grey, seen_background, options, gain),
                       b = foreground(stored[i]->grey, stored_background, options);
    frames.push_back({(a.square() * (1 - covered)).sum(), (b.square() * (1 - covered)).sum(),
                      (a * b * (1 - covered)).sum(), std::max(a.square().sum(), b.square().sum()), covered.mean(),
                      other_middle, 1});
    Motion& frame = frames.back();
    frame.alike_frames =
        frame.shared > options.clear_energy && frame.agreement() > options.alike_frame_agreement ? 1 : 0;
    if (frame.contradicts(options)) frame.opposed = std::max(frame.query, frame.candidate);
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

bool Motion::still(const EvidenceOptions& options) const { return anywhere <= options.max_still_energy * frames; }

bool Motion::confirms(const EvidenceOptions& options) const {
  const bool lasting = alike_frames >= std::max<int>(options.min_lasting_frames, options.min_lasting_share * frames);
  const bool clear = shared > options.clear_energy * frames;
  return agreement() >= (clear && !lasting ? options.brief_confirming_agreement : options.confirming_agreement) &&
         shared >= std::max(options.min_shared_energy, options.min_shared_share * anywhere);
}

bool Motion::contradicts(const EvidenceOptions& options) const {
  return !still(options) && agreement() < options.contradicting_agreement;
}

Motion compare_motion(Overlay& overlay, std::span<const ThumbnailPair> pairs, const EvidenceOptions& options) {
  if (pairs.empty()) return {};
  const std::vector<Motion> frames = motion_by_frame(overlay, pairs, options);
  Motion all;
  std::vector<double> mismatches;
  for (const Motion& frame : frames) {
    all += frame;
    mismatches.push_back(frame.mismatch());
  }
  // A flash or a cut may fall on one side's sample and beside the other's.
  std::ranges::sort(mismatches);
  const double most =
      std::max(options.outlier_ratio * mismatches[mismatches.size() / 2], mismatches[mismatches.size() * 2 / 3]);
  if (mismatches.back() <= most || all.confirms(options)) return all;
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
  for (const Motion& frame : motion_by_frame(overlay, usual, options))
    motion += {frame.query, frame.candidate, frame.shared};
  return motion;
}

Image<float> find_cover(Overlay& overlay, std::span<const ThumbnailPair> pairs, const EvidenceOptions& options) {
  const GridImagePairs images(overlay, pairs);
  const Image<float> seen = background_of(images.seen), stored = background_of(images.stored);
  Image<float> clear = 1 - differing(images.seen, images.stored, options.covered_agreement, options);
  for (int round = 0; round < 3; ++round) {
    const auto mean = [&](const Image<float>& image) { return (image * clear).sum() / (clear.sum() + 1e-3F); };
    const Image<float> a = seen - mean(seen), b = stored - mean(stored);
    const Image<float> rest = a - b * mean(a * b) / (mean(b.square()) + 1);
    const float limit = std::max(options.min_cover_level, options.min_cover_contrast * std::sqrt(mean(a.square())));
    clear = (rest.abs() <= limit).cast<float>();
  }
  return (image::blurred(1 - clear, options.cover_sigma) > options.cover_rim).cast<float>();
}

float least_agreement(const GridImage& a, const GridImage& b) {
  const Eigen::Index rows = a.pattern.rows() - 1, columns = a.pattern.cols() - 1;
  float least = 1;
  for (const auto [top, left, bottom, right] : {std::array{0, 0, 0, 1}, {0, 0, 1, 0}, {0, 0, 1, 1}, {0, 1, 1, 0}}) {
    const auto steps = [&](const GridImage& aligned) -> Image<float> {
      return aligned.pattern.block(top, left, rows, columns) - aligned.pattern.block(bottom, right, rows, columns);
    };
    const Image<float> one = steps(a), other = steps(b);
    least = std::min(least, (one * other).sum() / std::sqrt(one.square().sum() * other.square().sum() + 1e-9F));
  }
  return least;
}

double differing_centre(const GridImage& a, const GridImage& b, float least, const EvidenceOptions& options) {
  return centre_share(differing(std::array{&a}, std::array{&b}, least, options));
}

bool shows_another_moment(const GridImage& picture, const GridImage& frame, GridImages others,
                          const EvidenceOptions& options) {
  const Image<float> background = background_of(others);
  if (similarity(frame, GridImage::of(background)) < options.fixed_camera_similarity) return false;
  // Where nothing ever moves, a difference is an edit.
  Image<float> activity = Image<float>::Zero(background.rows(), background.cols());
  for (const GridImage* other : others)
    activity += foreground(other->grey, background, options).square() / others.size();
  const Image<float> busy = (activity > options.busy_variance).cast<float>();
  const Image<float> a =
      foreground(picture.grey, background, options, frame.contrast / (picture.contrast + 1e-3F)) * busy;
  const Image<float> b = foreground(frame.grey, background, options) * busy;
  const float a_energy = a.square().sum(), b_energy = b.square().sum();
  return std::max(a_energy, b_energy) > options.min_picture_energy &&
         (a * b).sum() <= options.same_moment_agreement * std::sqrt(a_energy * b_energy);
}

}  // namespace saccade::match
