#include "saccade/media/damage.h"

#include <algorithm>
#include <format>

namespace saccade::media {

void Damage::note_corruption(Seconds at) {
  first_corruption_ = std::min(first_corruption_.value_or(at), at);
  last_corruption_ = std::max(last_corruption_, at);
}

void Damage::note_jump(Seconds at, Seconds jump) {
  if (std::chrono::abs(jump) < 1s) return;  // the seam of two joined recordings
  if (jumps_++ == 0) first_jump_ = at;
}

std::vector<std::string> Damage::warnings(const std::string& name) const {
  std::vector<std::string> faults = others_;
  if (first_corruption_) {
    const std::string until =
        last_corruption_ - *first_corruption_ > 0.5s ? std::format(" to {:.1f} s", last_corruption_.count()) : "";
    faults.push_back(std::format("damaged data near {:.1f} s{}; pictures there may be wrong or missing",
                                 first_corruption_->count(), until));
  }
  if (jumps_ > 0) {
    faults.push_back(std::format("the clock jumps at {:.1f} s{}; times run on as if it had not", first_jump_.count(),
                                 jumps_ > 1 ? std::format(" and {} more times", jumps_ - 1) : ""));
  }
  for (std::string& fault : faults) fault = name + ": " + fault;
  return faults;
}

}  // namespace saccade::media
