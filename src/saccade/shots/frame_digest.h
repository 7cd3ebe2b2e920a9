#pragma once

#include "saccade/image/histogram_engine.h"
#include "saccade/media/scan.h"
#include "saccade/shots/frame_signature.h"

namespace saccade::shots {

/// What is kept of some consecutive frames, of which there is at least one.
struct DigestedRun {
  int64_t first_frame = 0;
  std::vector<Seconds> times;
  Seconds end{};
  std::vector<FrameSignature> signatures;
  std::vector<float> shares;  ///< Their histograms.
};

struct DigestPlan {
  const image::HistogramEngine& engine;
  int bins;
  bool fine;  ///< Histograms are of up to 352x288 pixels, rather than of the signature's.
  std::function<void(const DigestedRun&)> deliver;
};

/// The plan must outlive it.
std::unique_ptr<media::Digest> frame_digest(const DigestPlan& plan);

}  // namespace saccade::shots
