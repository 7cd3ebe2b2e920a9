#pragma once

#include "saccade/image/image_ops.h"
#include "saccade/library/match/warp.h"

namespace saccade::match {

/// A whole picture, borders and all, at a size at which text can be read.
struct DetailImage {
  Image<uint8_t> picture;
  Box window;  ///< What its thumbnail shows, from 0 to 1.

  static DetailImage of(const Frame& frame, const Box& window);
  /// A quarter turn clockwise.
  [[nodiscard]] DetailImage turned() const { return {image::turned(picture), image::turned(window)}; }
};

/// The part that two pictures share, on one grid.
struct AlignedDetail {
  Image<float> query, candidate;
  Warp warp;  ///< Between the whole pictures.
};
/// Nothing if they share too little. `warp` is roughly that between their thumbnails.
std::optional<AlignedDetail> align_detail(const DetailImage& query, const DetailImage& candidate, const Warp& warp);

/// For each pixel, how much they differ, with brightness and contrast made alike. Over kNoticeableDifference, noise or
/// compression does not explain it.
Image<float> detail_difference(const Image<float>& first, const Image<float>& second);
inline constexpr float kNoticeableDifference = 1.4F;

/// What may differ: a photo's corners, where watermarks lie; in a video, also what is cropped, and the subtitles'
/// place.
enum class AllowedEdits { kPicture, kVideo };

/// Whether two pictures whose thumbnails are alike under `warp` agree in every detail, as two screenshots of one
/// program or two frames of a burst do not.
bool agree_in_detail(const DetailImage& query, const DetailImage& candidate, const Warp& warp, AllowedEdits allowed);

}  // namespace saccade::match
