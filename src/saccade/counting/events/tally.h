#pragma once

#include <map>
#include <optional>
#include <span>
#include <vector>

#include "saccade/base/calendar.h"
#include "saccade/counting/events/event.h"
#include "saccade/counting/events/site.h"

namespace saccade::events {

/// Counts by label.
using Counts = std::map<int, int64_t>;
int64_t total(const Counts& counts);

/// Entry gate and exit gate.
using Movement = std::pair<size_t, size_t>;

/// What happened in one stretch of time.
struct Totals {
  struct Line {
    Counts forward, backward;

    [[nodiscard]] int64_t both_ways() const { return total(forward) + total(backward); }
  };
  Counts objects;
  std::vector<Line> lines;
  std::vector<Counts> zone_entries;
  std::map<Movement, Counts> movements;

  explicit Totals(const Site& site) : lines(site.lines.size()), zone_entries(site.zones.size()) {}
  void add(const Event& event);
  /// Of the same site.
  void add(const Totals& other);
};

/// Totals in bins of equal length, aligned to the local clock when the recording is dated.
class Bins {
 public:
  Bins(const Site& site, Seconds length, const std::optional<Calendar>& calendar);
  void add(const Event& event);

  struct Bin {
    Seconds start, end;  ///< Before 0 or past the end where the video covers only part of it.
    bool complete;       ///< Whether there are pictures for all of it.
    Totals totals;
  };
  /// Every bin that the video touches, the empty ones too.
  [[nodiscard]] std::vector<Bin> over(Seconds duration, std::span<const TimeSpan> gaps = {}) const;

 private:
  Totals empty_;
  Seconds length_;
  Seconds phase_;
  std::map<int64_t, Totals> bins_;
};

inline constexpr Seconds kSurveyBin = 15min;

struct PeakHour {
  size_t first_bin = 0;
  int64_t volume = 0;
  double factor = 0;  ///< The volume over four times that of its busiest quarter.
};

/// The busiest four complete 15-minute bins in a row: by movements if there are any, else by crossings, zone
/// entries or moving objects.
std::optional<PeakHour> peak_hour(const std::vector<Bins::Bin>& quarters);

struct Occupancy {
  int64_t most = 0;
  double mean = 0;
  Seconds mean_dwell{};
  Seconds longest_dwell{};
};

struct SpeedSummary {
  size_t measured = 0;
  double mean_kmh = 0;
  double p85_kmh = 0;  ///< The speed that 85% keep to, by which limits are set.
  double top_kmh = 0;
};

/// Sums up a whole video's events.
class Tally {
 public:
  Tally(const Site& site, Seconds interval, const std::optional<Calendar>& calendar);
  void add(const Event& event);

  [[nodiscard]] const Totals& totals() const { return totals_; }
  [[nodiscard]] const Bins& intervals() const { return intervals_; }
  [[nodiscard]] const Bins& quarters() const { return quarters_; }
  [[nodiscard]] const std::vector<Event>& speeders() const { return speeders_; }
  [[nodiscard]] Occupancy occupancy(size_t zone, Seconds duration) const;
  [[nodiscard]] SpeedSummary speeds() const;

 private:
  Totals totals_;
  Bins intervals_;
  Bins quarters_;
  std::vector<std::vector<std::pair<Seconds, Seconds>>> visits_;  ///< Per zone: from and until.
  std::vector<double> speeds_kmh_;
  std::vector<Event> speeders_;
};

}  // namespace saccade::events
