#include "saccade/counting/events/tally.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <queue>

namespace saccade::events {
namespace {

using Kind = Event::Kind;

/// A bin's traffic by each measure, best first.
std::array<int64_t, 4> volumes(const Totals& totals) {
  std::array<int64_t, 4> sums{0, 0, 0, total(totals.objects)};
  for (const auto& [movement, counts] : totals.movements) sums[0] += total(counts);
  for (const Totals::Line& line : totals.lines) sums[1] += line.both_ways();
  for (const Counts& entries : totals.zone_entries) sums[2] += total(entries);
  return sums;
}

}  // namespace

int64_t total(const Counts& counts) {
  int64_t sum = 0;
  for (const auto& [label, count] : counts) sum += count;
  return sum;
}

void Totals::add(const Event& event) {
  if (event.kind == Kind::kObject) ++objects[event.label];
  if (event.kind == Kind::kCrossing)
    ++(event.forward ? lines[event.gate].forward : lines[event.gate].backward)[event.label];
  if (event.kind == Kind::kEnter) ++zone_entries[event.gate - lines.size()][event.label];
  if (event.kind == Kind::kMovement) ++movements[{event.gate, event.exit_gate}][event.label];
}

void Totals::add(const Totals& other) {
  const auto add_to = [](Counts& sum, const Counts& more) {
    for (const auto& [label, count] : more) sum[label] += count;
  };
  add_to(objects, other.objects);
  for (size_t line = 0; line < lines.size(); ++line) {
    add_to(lines[line].forward, other.lines[line].forward);
    add_to(lines[line].backward, other.lines[line].backward);
  }
  for (size_t zone = 0; zone < zone_entries.size(); ++zone) add_to(zone_entries[zone], other.zone_entries[zone]);
  for (const auto& [movement, counts] : other.movements) add_to(movements[movement], counts);
}

Bins::Bins(const Site& site, Seconds length, const std::optional<Calendar>& calendar)
    : empty_(site), length_(length), phase_(calendar ? calendar->phase(length) : 0s) {}

void Bins::add(const Event& event) {
  const auto index = static_cast<int64_t>((event.time + phase_) / length_);
  bins_.try_emplace(index, empty_).first->second.add(event);
}

std::vector<Bins::Bin> Bins::over(Seconds duration, std::span<const TimeSpan> gaps) const {
  const Seconds slack = std::min<Seconds>(1s, length_ / 100);  // recordings are rarely an exact length
  const int64_t last_used = bins_.empty() ? 0 : bins_.rbegin()->first;
  std::vector<Bin> result;
  for (int64_t index = 0; index <= last_used || index * length_ - phase_ < duration - slack; ++index) {
    const Seconds start = index * length_ - phase_;
    const auto used = bins_.find(index);
    result.push_back({start, start + length_, start > -slack && start + length_ < duration + slack,
                      used != bins_.end() ? used->second : empty_});
  }
  for (const TimeSpan& gap : gaps) {
    auto bin = std::ranges::upper_bound(result, gap.start + slack, {}, &Bin::end);
    for (; bin != result.end() && bin->start < gap.end - slack; ++bin) bin->complete = false;
  }
  return result;
}

std::optional<PeakHour> peak_hour(const std::vector<Bins::Bin>& quarters) {
  size_t measure = 3;
  for (const Bins::Bin& bin : quarters) {
    for (size_t better = 0; better < measure; ++better) {
      if (volumes(bin.totals)[better] > 0) measure = better;
    }
  }
  std::optional<PeakHour> peak;
  for (size_t first = 0; first + 4 <= quarters.size(); ++first) {
    int64_t volume = 0;
    int64_t busiest = 0;
    bool complete = true;
    for (size_t i = first; i < first + 4; ++i) {
      complete = complete && quarters[i].complete;
      volume += volumes(quarters[i].totals)[measure];
      busiest = std::max(busiest, volumes(quarters[i].totals)[measure]);
    }
    if (complete && volume > (peak ? peak->volume : 0)) {
      peak = {first, volume, volume / (4.0 * busiest)};
    }
  }
  return peak;
}

Tally::Tally(const Site& site, Seconds interval, const std::optional<Calendar>& calendar)
    : totals_(site),
      intervals_(site, interval, calendar),
      quarters_(site, kSurveyBin, calendar),
      visits_(site.zones.size()) {}

void Tally::add(const Event& event) {
  if (event.kind == Kind::kLeave) {
    visits_[event.gate - totals_.lines.size()].emplace_back(event.time - event.dwell, event.time);
  } else if (event.kind == Kind::kSpeed) {
    speeds_kmh_.push_back(event.speed_kmh);
    if (event.speeding) speeders_.insert(std::ranges::upper_bound(speeders_, event.time, {}, &Event::time), event);
  } else {
    totals_.add(event);
    intervals_.add(event);
    quarters_.add(event);
  }
}

Occupancy Tally::occupancy(size_t zone, Seconds duration) const {
  auto visits = visits_[zone];
  if (visits.empty()) return {};
  std::ranges::sort(visits);
  Occupancy result;
  Seconds dwelt{};
  std::priority_queue<Seconds, std::vector<Seconds>, std::greater<>> leaving;
  for (const auto& [from, until] : visits) {
    while (!leaving.empty() && leaving.top() < from) leaving.pop();
    leaving.push(until);
    result.most = std::max<int64_t>(result.most, std::ssize(leaving));
    result.longest_dwell = std::max(result.longest_dwell, until - from);
    dwelt += until - from;
  }
  result.mean = dwelt / duration;
  result.mean_dwell = dwelt / visits.size();
  return result;
}

SpeedSummary Tally::speeds() const {
  if (speeds_kmh_.empty()) return {};
  std::vector<double> sorted = speeds_kmh_;
  std::ranges::sort(sorted);
  const size_t count = sorted.size();
  return {count, std::reduce(sorted.begin(), sorted.end()) / count, sorted[(85 * count + 99) / 100 - 1], sorted.back()};
}

}  // namespace saccade::events
