#pragma once

#include "saccade/library/locations.h"
#include "saccade/media/loudness.h"

namespace saccade::library {

/// Duplicates are found by their pictures. This reads the files again, for what else a spare has.
class LossCheck {
 public:
  LossCheck(Location kept, const StopFlag* stop) : kept_(std::move(kept)), stop_(stop) {}

  /// Why it should stay, as a clause in which "it" is the spare; or nothing.
  std::optional<std::string> objection_to_moving(const Location& spare);

 private:
  Location kept_;
  const StopFlag* stop_;
  std::optional<media::Loudness> kept_sound_;
};

}  // namespace saccade::library
