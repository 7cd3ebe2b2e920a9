#pragma once

#include "saccade/base/time.h"

// The tuned numbers of the transition detectors. Change and contrast are in grey levels; change(), mismatch() and
// static_share() are in frame_signature.h. Those marked "scaled" are multiplied by the threshold scale that the user's
// sensitivity sets: 2 at a sensitivity of 0, 1 at 0.5, and 0.5 at 1.
namespace saccade::shots {

struct CutOptions {
  // A cheap first test, on the change into the frame.
  float min_change = 1;                   ///< Scaled.
  float min_change_per_contrast = 0.06F;  ///< Added to that, times the sum of the two frames' contrasts. Scaled.
  float min_change_ratio = 1.3F;          ///< Over the usual change of the frames around it.
  float change_noise = 0.5F;              ///< Added to the usual change, so that a still shot gives a finite ratio.

  // The mismatch that a cut needs.
  float min_mismatch = 0.32F;           ///< Scaled.
  float discount_per_octave = 0.05F;    ///< Taken off for each doubling of the change ratio...
  float max_discounted_octaves = 2.5F;  ///< ...up to so many.
  float usual_mismatch_weight = 0.65F;  ///< Times the usual mismatch around it, which fast motion raises; added.
  float static_share_weight = 0.5F;     ///< Times the static share, since a title leaves the background; added...
  float max_static_penalty = 0.15F;     ///< ...up to this.

  // What is usual is measured on each side of the frame.
  int usual_frames = 4;        ///< Repeated frames do not count.
  float repeat_share = 0.06F;  ///< A frame with under this share of the cut's change repeats the one before.
  Seconds max_hold = 0.2s;     ///< A picture that is held so long ends the measurement.

  // It is no cut if the scene comes back.
  Seconds return_time = 0.2s;
  Seconds flash_return_time = 0.45s;  ///< In place of that, after a flash.
  float flash_brightness = 60;        ///< A larger step in mean luma is a flash.
};

struct DissolveOptions {
  Seconds max_half_length = 2s;

  // Cheap first tests, on the two ends and the middle.
  float max_middle_detail = 0.9F;         ///< Over the mean of the ends'. Blending two pictures lowers it.
  float min_change = 3;                   ///< From end to end. Scaled.
  float min_change_per_contrast = 0.15F;  ///< Added to that, times the sum of the ends' contrasts. Scaled.

  // The errors of a linear blend as a model of the frames between. Each is 0 for a perfect dissolve.
  float max_residual = 0.34F;     ///< The frames' distance from the line between the ends, in its lengths.
  float max_pace_error = 0.14F;   ///< How far they are from a steady pace along it, likewise.
  float max_kept_detail = 0.85F;  ///< The detail in the middle over that at the ends. Motion keeps all of it.
  float max_total_error = 1.05F;  ///< Of the three. What is left of it is the dissolve's strength.

  // The ends must show different things. This is their mismatch less their static share.
  float min_mismatch = 0.32F;       ///< Scaled.
  float unrelated_mismatch = 0.6F;  ///< More than this adds no strength. Less than this, scaled, takes some away.
  float mismatch_weight = 0.5F;     ///< In the strength.
};

struct FadeOptions {
  // The ramp of contrast from a blank frame up to the whole picture.
  Seconds max_ramp = 4s;
  float min_contrast = 5;             ///< At its top.
  float min_slow_ramp_contrast = 15;  ///< At its top, if it is still rising after `max_ramp`.
  float top_slope_share = 0.35F;      ///< It ends where its slope falls to this share of the slope so far...
  Seconds slope_time = 0.12s;         ///< ...measured over this time.

  Seconds min_blank_shot = 0.3s;  ///< So long a blank is a shot of its own, between a fade out and a fade in.

  // Across a shorter blank, the picture must differ, or it was a flash or a dropout.
  float min_mismatch = 0.15F;
  float min_brief_mismatch = 0.45F;  ///< In place of that, if the picture was away for no more than...
  Seconds brief_time = 0.5s;         ///< ...this.

  // A dip is a fade so quick that no frame is blank.
  float min_dip_steepness = 1.5F;    ///< The contrast two frames from its bottom, over that at the bottom.
  float min_dip_depth = 3;           ///< The contrast at the top of each ramp, over that at its foot.
  float min_dip_mismatch = 0.35F;    ///< Across the bottom.
  float dip_mismatch_margin = 0.1F;  ///< By which that must exceed the mismatch within each ramp.
};

/// No detector can look further than kDetectorReach from a frame, whatever the times here.
struct TransitionOptions {
  CutOptions cut;
  DissolveOptions dissolve;
  FadeOptions fade;
};

}  // namespace saccade::shots
