#include "saccade/library/signs/logo_finder.h"

#include "saccade/base/error.h"
#include "saccade/image/frame_scaler.h"
#include "saccade/library/signs/edges.h"
#include "saccade/library/signs/logo.h"
#include "saccade/library/signs/working_size.h"

namespace saccade::signs {
namespace {

constexpr size_t kGuesses = 5;
constexpr size_t kJudged = 3;
constexpr float kLeastToJudge = 0.35F;

/// Repeats the outermost samples once, so that the frame's border is no edge.
void extend(float* plane, Size size, ptrdiff_t stride) {
  for (float* row = plane; row < plane + size.height * stride; row += stride)
    row[-1] = row[0], row[size.width] = row[size.width - 1];
  float* last = plane + (size.height - 1) * stride;
  std::copy_n(plane - 1, size.width + 2, plane - 1 - stride);
  std::copy_n(last - 1, size.width + 2, last - 1 + stride);
}

/// The frame's votes, halved in size again and again.
std::vector<Votes> pyramid_of(const Frame& frame, Size size) {
  const ptrdiff_t stride = size.width + kOverrun + 1;
  Image<float> colours = Image<float>::Zero(3 * (size.height + 2), stride);
  const auto top_of = [&](int colour) { return &colours(colour * (size.height + 2) + 1, 1); };
  const image::OutputRows planes{top_of(0), top_of(1), top_of(2)};
  image::FrameScaler().scale(frame, Box::of(frame.size), {size, planes, static_cast<size_t>(stride)});
  std::vector<Votes> pyramid;
  while (size.shorter() >= 8) {
    for (float* plane : planes) extend(plane, size, stride);
    pyramid.push_back(votes_of({{{planes[0], stride}, {planes[1], stride}, {planes[2], stride}}}, size));
    size = {size.width / 2, size.height / 2};
    for (float* plane : planes) {
      for (ptrdiff_t y = 0; y < size.height; ++y) {
        const float* from = plane + 2 * y * stride;
        for (int x = 0; x < size.width; ++x, from += 2)
          plane[y * stride + x] = (from[0] + from[1] + from[stride] + from[stride + 1]) / 4;
      }
    }
  }
  return pyramid;
}

/// Keeps the best few guesses that differ from each other, best first.
void consider(std::vector<Logo::Match>& guesses, const Logo::Match& guess) {
  if (guesses.size() == kGuesses && guess.score <= guesses.back().score) return;
  const auto near = [&](const Logo::Match& other) { return overlap(other.box, guess.box) > 0.7; };
  if (std::ranges::any_of(guesses, [&](const auto& other) { return other.score >= guess.score && near(other); }))
    return;
  std::erase_if(guesses, near);
  guesses.insert(std::ranges::upper_bound(guesses, guess.score, std::greater{}, &Logo::Match::score), guess);
  if (guesses.size() > kGuesses) guesses.pop_back();
}

/// The likeliest places in one level of the pyramid, in its pixels.
std::vector<Logo::Match> guesses_of(const Logo& logo, const Votes& votes, float least) {
  std::vector<Logo::Match> guesses;
  for (const Outline& outline : logo.search_outlines()) {
    // The outline may reach into the rim, since a logo in a corner does so when the size is a little off.
    const int half_width = outline.width / 2 + 1, half_height = outline.height / 2 + 1;
    const Size places{votes.size.width + 2 * (kRim - half_width), votes.size.height + 2 * (kRim - half_height)};
    if (places.shorter() < 1) continue;
    std::vector<ptrdiff_t> probes(3 * kProbesInBatch);
    for (size_t i = 0; i < probes.size(); ++i) {
      const Edge& edge = outline.edges[i % outline.edges.size()];
      probes[i] = votes.offset(half_width + edge.x, half_height + edge.y, edge.direction);
    }
    if (guesses.size() == kGuesses) least = guesses.back().score;
    for (const auto [x, y, score] : tally(votes, probes, places, least)) {
      const Point centre{x + half_width - kRim + 0.5, y + half_height - kRim + 0.5};
      consider(guesses, {Box::around(centre, outline.width, outline.height), score});
    }
  }
  return guesses;
}

Logo::Match best_match(const Logo& logo, const Frame& frame, const std::vector<Votes>& pyramid) {
  const double across = 1.0 * frame.size.width / pyramid[0].size.width;
  const double down = 1.0 * frame.size.height / pyramid[0].size.height;
  std::vector<Logo::Match> rough;
  for (int level = 0; level < std::ssize(pyramid); ++level) {
    // A smaller level has fewer places to agree by chance.
    const float least = 0.46 - 0.06 * std::min(level, 3);
    for (const Logo::Match& guess : guesses_of(logo, pyramid[level], least))
      consider(rough, logo.adjust(frame, guess.box.stretched(across * (1 << level), down * (1 << level))));
  }
  Logo::Match best;
  for (const Logo::Match& guess : std::span(rough).first(std::min(rough.size(), kJudged))) {
    if (guess.score < kLeastToJudge) break;
    if (const Logo::Match match = logo.judge(frame, guess.box); match.score > best.score) best = match;
  }
  return best;
}

/// Logos of one family answer to each other's pictures, but less well than to their own.
std::vector<LogoSighting> without_lookalikes(const std::vector<LogoSighting>& sightings) {
  std::vector<LogoSighting> kept;
  for (const LogoSighting& sighting : sightings) {
    const auto beats_it = [&](const LogoSighting& other) {
      return other.score > sighting.score + 0.05F && overlap(other.box, sighting.box) > 0.7;
    };
    if (std::ranges::none_of(sightings, beats_it)) kept.push_back(sighting);
  }
  return kept;
}

}  // namespace

LogoFinder::LogoFinder(std::span<const Path> pictures, const LogoOptions& options) : options_(options) {
  if (options.lines < 16) throw UsageError("logos cannot be found at {} lines; the least is 16", options.lines);
  if (!(options.threshold > 0 && options.threshold <= 1))
    throw UsageError("the threshold for logos must be over 0 and at most 1, not {}", options.threshold);
  for (const Path& picture : pictures) logos_.push_back(std::make_shared<const Logo>(picture));
}

std::vector<LogoSighting> LogoFinder::find(const Frame& frame) const {
  if (logos_.empty()) return {};
  const std::vector<Votes> pyramid = pyramid_of(frame, working_size(frame.size, options_.lines));
  if (pyramid.empty()) return {};
  std::vector<LogoSighting> sightings;
  for (size_t i = 0; i < logos_.size(); ++i) {
    const Logo::Match best = best_match(*logos_[i], frame, pyramid);
    if (best.score >= options_.threshold) sightings.push_back({i, best.box, best.score});
  }
  return without_lookalikes(sightings);
}

}  // namespace saccade::signs
