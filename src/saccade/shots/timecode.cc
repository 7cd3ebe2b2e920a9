#include "saccade/shots/timecode.h"

#include <algorithm>
#include <cmath>
#include <format>

#include "saccade/base/text.h"

namespace saccade::shots {

std::string millisecond_text(Seconds time) {
  const int64_t all = std::llround(1000 * time.count());
  return std::format("{:02}:{:02}:{:02}.{:03}", all / 3'600'000, all / 60'000 % 60, all / 1000 % 60, all % 1000);
}

Timebase::Timebase(double rate, const std::string& stated) {
  int halved = 1;
  while (rate / halved > 60.5) halved *= 2;
  rate /= halved;
  nominal_ = std::max(1, static_cast<int>(std::lround(rate)));
  const bool slowed = std::abs(rate * 1.001 / nominal_ - 1) < 2e-4;
  rate_ = slowed ? nominal_ / 1.001 : nominal_;

  std::vector<int> fields;
  for (const std::string_view field : saccade::split(stated, ":;.,")) {
    if (const auto value = to_number(field); value && *value >= 0 && *value < 1000)
      fields.push_back(static_cast<int>(*value));
  }
  const bool known = fields.size() == 4;
  if (slowed && nominal_ % 30 == 0 && (!known || stated.find_first_of(";.,") != std::string::npos))
    dropped_ = nominal_ / 15;
  if (!known) return;
  const int64_t minutes = 60 * fields[0] + fields[1];
  first_frame_ = (60 * minutes + fields[2]) * nominal_ + fields[3] / halved - dropped_ * (minutes - minutes / 10);
}

int64_t Timebase::frames_in(Seconds time) const { return std::llround(time.count() * rate_); }

std::string Timebase::text(int64_t frame) const {
  const int64_t short_minute = 60 * nominal_ - dropped_;
  const int64_t ten_minutes = 10 * short_minute + dropped_;
  const int64_t number =
      frame + dropped_ * (9 * (frame / ten_minutes) + (frame % ten_minutes - dropped_) / short_minute);
  const int64_t seconds = number / nominal_;
  return std::format("{:02}:{:02}:{:02}{}{:02}", seconds / 3600 % 24, seconds / 60 % 60, seconds % 60,
                     drops_frames() ? ';' : ':', number % nominal_);
}

}  // namespace saccade::shots
