#include "saccade/signs/logo_finder.h"

#include "saccade/base/error.h"
#include "saccade/kernels/frame_scaler.h"
#include "saccade/signs/edges.h"
#include "saccade/signs/logo.h"

namespace saccade::signs {
namespace {

constexpr double kLeastWidthShare = 0.04;
constexpr float kLeastTally = 0.4F;
constexpr size_t kGuesses = 8;

/// The frame's votes, halved in size again and again.
std::vector<Votes> pyramid_of(const Frame& frame, Size size) {
  const ptrdiff_t stride = size.width + kOverrun + 1;
  Floats colours = Floats::Zero(3 * size.height + 1, stride);
  const auto top_of = [&](int colour) { return &colours(colour * size.height, 1); };
  const kernels::OutputRows planes{top_of(0), top_of(1), top_of(2)};
  kernels::FrameScaler().scale(frame, Box::of(frame.size), {size, planes, static_cast<size_t>(stride)});
  std::vector<Votes> pyramid;
  while (size.shorter() >= 8) {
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

/// In pixels of the pyramid's base.
std::vector<Logo::Match> guesses_of(const Logo& logo, const std::vector<Votes>& pyramid) {
  std::vector<Logo::Match> guesses;
  for (int level = std::ssize(pyramid) - 1; level >= 0; --level) {
    const Votes& votes = pyramid[level];
    const double zoom = 1 << level;
    for (const Outline& sketch : logo.sketches()) {
      const int half_width = sketch.width / 2 + 1, half_height = sketch.height / 2 + 1;
      const Size places{votes.size.width - 2 * half_width, votes.size.height - 2 * half_height};
      if (places.shorter() < 1 || std::max(sketch.width, sketch.height) < kLeastWidthShare * votes.size.width) continue;
      std::vector<ptrdiff_t> probes(3 * kProbesInBatch);
      for (size_t i = 0; i < probes.size(); ++i) {
        const Edge& edge = sketch.edges[i % sketch.edges.size()];
        probes[i] = votes.offset(half_width + edge.x, half_height + edge.y, edge.direction);
      }
      const float least = guesses.size() == kGuesses ? guesses.back().score : kLeastTally;
      for (const auto [x, y, score] : tally(votes, probes, places, least)) {
        const Box box = Box::around({x + half_width + 0.5, y + half_height + 0.5}, sketch.width, sketch.height);
        consider(guesses, {box.stretched(zoom, zoom), score});
      }
    }
  }
  return guesses;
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
  const Size size = working_size(frame.size, options_.lines);
  const std::vector<Votes> pyramid = pyramid_of(frame, size);
  std::vector<LogoSighting> sightings;
  for (size_t i = 0; i < logos_.size(); ++i) {
    Logo::Match best;
    for (const Logo::Match& guess : guesses_of(*logos_[i], pyramid)) {
      const Box box = guess.box.stretched(1.0 * frame.size.width / size.width, 1.0 * frame.size.height / size.height);
      if (const Logo::Match match = logos_[i]->match(frame, box); match.score > best.score) best = match;
    }
    if (best.score >= options_.threshold) sightings.push_back({i, best.box, best.score});
  }
  return sightings;
}

}  // namespace saccade::signs
