#include "saccade/media/damage.h"

#include <algorithm>
#include <format>

#include "saccade/base/text.h"

namespace saccade::media {

void Damage::note_corruption(Seconds at) {
  first_corruption_ = std::min(first_corruption_.value_or(at), at);
  last_corruption_ = std::max(last_corruption_, at);
}

void Damage::add_corruption(const Damage& other) {
  if (!other.first_corruption_) return;
  note_corruption(*other.first_corruption_);
  note_corruption(other.last_corruption_);
}

void Damage::note_jump(Seconds at, Seconds jump) {
  if (std::chrono::abs(jump) < 1s) return;  // the seam of two joined recordings
  if (jumps_++ > 0) return;
  first_jump_at_ = at;
  first_jump_ = jump;
}

std::vector<std::string> Damage::warnings(const std::string& name) const {
  std::vector<std::string> faults = others_;
  if (first_corruption_) {
    const std::string until =
        last_corruption_ - *first_corruption_ > 0.5s ? std::format(" to {:.1f} s", last_corruption_.count()) : "";
    faults.push_back(std::format("damaged data near {:.1f} s{}; pictures there may be wrong or missing",
                                 first_corruption_->count(), until));
  }
  const auto more = [](int64_t count) { return count > 1 ? std::format(" (and {} more times)", count - 1) : ""; };
  if (jumps_ > 0) {
    faults.push_back(
        std::format("the clock jumps {} by {} at {:.1f} s{}. Times run on as if it had not, so if the recording really "
                    "paused, later times of day are wrong",
                    first_jump_ > 0s ? "ahead" : "back", clock_text(std::chrono::abs(first_jump_)),
                    first_jump_at_.count(), more(jumps_)));
  }
  if (!gaps_.empty()) {
    faults.push_back(std::format("has no pictures from {:.1f} s to {:.1f} s{}", gaps_[0].start.count(),
                                 gaps_[0].end.count(), more(std::ssize(gaps_))));
  }
  for (std::string& fault : faults) fault = name + ": " + fault;
  return faults;
}

}  // namespace saccade::media
