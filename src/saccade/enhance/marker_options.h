#pragma once

#include <cstddef>

// The tuned numbers by which the markers are found and tracked. A strength is in standard deviations of the noise, and
// a likeness is the lesser of two values over the greater.
namespace saccade::enhance {

struct RidgeOptions {
  float min_strength = 5;  ///< Of a sample, to count as part of a line or an edge.
  // Ridge detection is switched by the share of such samples. The two differ, so that it does not flip on every frame.
  double on_share = 0.018;
  double off_share = 0.006;
};

struct BlobOptions {
  float min_peak_strength = 4;  ///< Of a pixel, to be examined.
  size_t max_examined = 48;     ///< The highest peaks of a frame. This bounds the work.
  float min_strength = 4.5;     ///< Against the noise and the texture around it.
  float min_isolation = 0.15;   ///< See Blob::isolation.
};

/// How far the line between two markers may differ from an earlier one.
struct ShapeTolerance {
  double min_length_likeness = 0;
  double min_cosine = 0;  ///< Of the angle between them.
};

struct PairOptions {
  size_t max_pairs = 24;  ///< The best of a frame. This bounds the work.
  double min_height_likeness = 0.25;
  double min_area_likeness = 0.35;
  /// From the markers, once they are known. Another balloon, of another length or direction, would smear the picture.
  ShapeTolerance from_markers{0.8, 0.8};
  ShapeTolerance between_frames{0.87, 0.93};

  // Pairs are ranked by a product of measures, each of which counts only within these limits.
  float max_ranked_strength = 15;
  float max_ranked_isolation = 0.65F;
  float min_ranked_line_strength = 1.5F;
  float max_ranked_line_strength = 5;

  // A pair is pinned if one blob stands still while the other moves.
  double max_pinned_step = 0.2;  ///< Of the one, in markers' diameters.
  double min_pinned_ratio = 3;   ///< Of the other's step to that, with a pixel to spare.
  double pinned_cost = 2;        ///< In registration, where the longest step that is allowed costs 1.
};

struct WireOptions {
  double max_bow = 0.2;            ///< As a share of the markers' distance.
  float max_station_strength = 5;  ///< No station counts for more, so that one crossing vessel makes no wire.
  /// It is unbroken if its faintest stretch has this share of the median height...
  float min_stretch_share = 0.6F;
  float stretch_tolerance = 1.5F;  ///< ...within so many deviations.
};

struct TrackerOptions {
  // What a track's blobs must look like, on average.
  double min_strength = 6.5;
  double min_resumed_strength = 5;  ///< In place of that, once markers have been seen.
  double min_isolation = 0.5;
  double min_area_likeness = 0.55;

  // How long it must last, in frames.
  int frames_to_confirm = 4;  ///< Twice as many with a faint wire: two clips may line up with an artery for a while.
  int frames_to_resume = 3;   ///< In place of that, once markers have been seen.
  int max_missed_frames = 2;  ///< Before it is dropped.

  // How it must move. Clips move too when the table does, but they stood still before.
  double min_step = 0.4;           ///< In pixels, by both blobs, for a frame to count as moving.
  double min_moving_share = 0.6;   ///< Of its latest frames.
  double min_step_likeness = 0.5;  ///< Of its two blobs.
  // A frame that repeats the one before, as when a video has more frames than the run, says nothing of motion.
  float max_repeat_difference = 0.002F;
  double max_repeat_step = 0.2;  ///< In pixels.

  // The wire between its blobs. Heights are shares of the markers' height.
  float wire_map_weight = 0.2F;  ///< Of the newest frame in the running mean.
  float min_wire_strength = 8.5F;
  float min_kept_wire_strength = 4;      ///< In place of that and of the heights, once it is taken for the markers.
  float clear_wire_strength = 12;        ///< Under this, a wire is faint.
  double min_faint_wire_height = 0.035;  ///< A lower ridge is the grain of the anatomy.
  double min_clear_wire_height = 0.01;
  double min_known_height_share = 0.55;     ///< Of the height that the markers' wire has had.
  float max_wire_height = 0.45F;            ///< A ridge nearly as dense as its ends is a vessel.
  double min_flexed_strength_share = 0.75;  ///< Of its usual strength, for a wire that is found in a new place.

  // A track may have begun on other blobs. Its earlier frames count if their wire has...
  float min_earlier_strength_share = 0.8F;  ///< ...this share of the latest strength...
  float earlier_strength_tolerance = 1.5F;  ///< ...within so many deviations.

  float max_integrated_difference = 0.8F;  ///< See Match::difference. A frame with more is not integrated.

  // The region that is searched in the next frame reaches beyond the markers by the greatest of these.
  double region_margin_mm = 12;
  double region_margin_steps = 1.5;      ///< Times their longest recent step.
  double region_margin_share = 1.0 / 3;  ///< Of their distance.
};

struct MarkerOptions {
  RidgeOptions ridges;
  BlobOptions blobs;
  PairOptions pairs;
  WireOptions wire;
  TrackerOptions tracker;
};

}  // namespace saccade::enhance
