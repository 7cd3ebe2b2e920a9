#pragma once

#include <unordered_map>

#include "saccade/image/image_ops.h"
#include "saccade/library/match/warp.h"

namespace saccade::match {

/// A thumbnail on an overlay's grid.
struct GridImage {
  Image<float> grey;
  /// Its detail, at even contrast throughout and of unit length: no change of brightness or colour alters it much, and
  /// a logo alters only its own share.
  Image<float> pattern;
  float contrast = 0;
  float detail = 0;  ///< The root mean square of its fine detail, in grey levels.

  /// `cover` is empty, or 1 where the picture is to be left out and else 0.
  static GridImage of(Image<float> grey, const Image<float>& cover = {});

  /// Nearly all of one level, as a logo on black is.
  [[nodiscard]] bool bare() const;
};

/// From -1 to 1. Strangers stay under 0.4.
inline float similarity(const GridImage& a, const GridImage& b) { return (a.pattern * b.pattern).sum(); }

/// Noise and compression may be all that their patterns show.
inline bool both_faint(const GridImage& a, const GridImage& b) { return a.detail + b.detail < 4.5F; }

/// The numbers of two thumbnails in their sequences.
struct ThumbnailPair {
  int query = 0, candidate = 0;
};

/// Brings the part that two views share onto one grid, at the detail that both have.
class Overlay {
 public:
  /// The views must outlive it. `detail` under 1 makes the grid coarser.
  Overlay(const View& query, const View& candidate, const Warp& warp, double detail = 1);

  /// False if they share too little to be compared, and then nothing else may be asked.
  [[nodiscard]] bool usable() const { return grid_.area() > 0; }
  [[nodiscard]] const Warp& warp() const { return warp_; }

  /// From now on, leaves out the pixels of the grid where `cover` is 1.
  void leave_out(Image<float> cover);
  [[nodiscard]] const Image<float>& cover() const { return cover_; }
  /// The part of that which the query's own graphics hide. Either may be empty.
  [[nodiscard]] const Image<float>& hidden() const { return hidden_; }

  const GridImage& query(int index);
  const GridImage& candidate(int index);
  float similarity(ThumbnailPair pair) { return match::similarity(query(pair.query), candidate(pair.candidate)); }
  /// Frees the grid images that were handed out, if they are many.
  void trim_cache();

  /// One step of Lucas and Kanade's method.
  Warp improved(std::span<const ThumbnailPair> pairs);

 private:
  [[nodiscard]] GridImage on_grid(const Image<uint8_t>& picture, const Warp& from_grid) const;

  const View *query_, *candidate_;
  Warp warp_;
  Warp grid_to_candidate_;
  Size grid_;
  Image<float> cover_, hidden_;
  std::unordered_map<int, GridImage> query_cache_, candidate_cache_;
};

struct Fit {
  Warp warp;
  float similarity = -1;  ///< The mean over the pairs.
};
Fit fit_as_it_is(const View& query, const View& candidate, const Warp& warp, std::span<const ThumbnailPair> pairs);
/// The best warp near `start`.
Fit refine(const View& query, const View& candidate, const Warp& start, std::span<const ThumbnailPair> pairs);

/// How two keyframes lie over each other, going by their landmarks or by the commonest edits.
Fit fit_keyframes(const View& query, const Keyframe& seen, const View& candidate, const Keyframe& stored);

}  // namespace saccade::match
