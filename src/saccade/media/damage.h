#pragma once

#include <optional>
#include <string>
#include <vector>

#include "saccade/base/time.h"

namespace saccade::media {

/// What went wrong while a video was read, summed up so that a bad file gives a few warnings, not thousands.
class Damage {
 public:
  void note_corruption(Seconds at);
  void note_jump(Seconds at, Seconds jump);
  void note_gap(TimeSpan gap) { gaps_.push_back(gap); }
  void note(std::string fault) { others_.push_back(std::move(fault)); }
  /// Takes over where another reader of the same file met corruption.
  void add_corruption(const Damage& other);

  [[nodiscard]] const std::vector<TimeSpan>& gaps() const { return gaps_; }
  [[nodiscard]] std::vector<std::string> warnings(const std::string& name) const;

 private:
  std::optional<Seconds> first_corruption_;
  Seconds last_corruption_{};
  int64_t jumps_ = 0;
  Seconds first_jump_at_{};
  Seconds first_jump_{};
  std::vector<TimeSpan> gaps_;
  std::vector<std::string> others_;
};

}  // namespace saccade::media
