#pragma once

namespace saccade::match {

/// The tuned numbers by which a copy is told from another recording of the same scene. Levels are grey levels, lengths
/// are pixels of an overlay's grid, an energy is a sum of squared levels, and an agreement is a correlation.
struct EvidenceOptions {
  double max_speed = 2.05;  ///< The most that one video may be faster than the other.

  // The foreground is what differs from the mean of a run of frames.
  float noise_level = 2;  ///< Taken off every difference.
  float max_level = 14;   ///< Differences are clipped here, so that one bright thing does not drown all else.
  float max_gain = 3;     ///< The most that the query's contrast is corrected by, either way.

  // Where the two sides' detail differs throughout, something covers one of them, and motion is not compared.
  float covered_agreement = 0.35F;  ///< Under this, a place is covered.
  double agreement_sigma = 1.3;     ///< Of the neighbourhood over which that is measured.
  float min_local_detail = 0.25F;   ///< As a share of the mean. A plainer place differs from nothing.

  // Verdicts on the foregrounds of a run.
  double max_still_energy = 12;          ///< In a frame. With no more than this, nothing moves.
  double clear_energy = 150;             ///< In a frame. Shared motion over this is well clear of the noise.
  double contradicting_agreement = 0.4;  ///< Under this, different things move.
  double confirming_agreement = 0.7;     ///< From this on, the same things move.
  /// In place of that, for clear motion that does not last. Two cars in one lane agree by up to 0.75, but briefly.
  double brief_confirming_agreement = 0.8;
  double alike_frame_agreement = 0.6;  ///< Over this, a frame of clear motion is alike.
  int min_lasting_frames = 20;         ///< Motion lasts if so many frames are alike...
  double min_lasting_share = 2.0 / 3;  ///< ...and this share of all.
  double min_shared_energy = 60;       ///< In the whole run, to confirm a copy.
  double min_shared_share = 0.15;      ///< Of all its motion, the covered included, likewise.
  double outlier_ratio = 4;            ///< A frame with more than so many times the median mismatch may be left out.

  // A banner or logo is found by the difference of the two backgrounds.
  float min_cover_level = 12;
  float min_cover_contrast = 0.45F;  ///< As a share of the background's contrast, if that is more.
  double cover_sigma = 0.7;          ///< The mask is widened by this blur...
  float cover_rim = 0.15F;           ///< ...to where it exceeds this.

  // A single picture is compared with a frame of a fixed camera by what stands before the background.
  float fixed_camera_similarity = 0.6F;  ///< Of the frame to the background. With less, the camera moves.
  float busy_variance = 0.5F;            ///< Only pixels whose foreground varies more than this are compared.
  float min_picture_energy = 80;         ///< With less in both foregrounds, there is nothing to tell them by.
  float same_moment_agreement = 0.45F;   ///< Over this, they show one moment.
};

}  // namespace saccade::match
