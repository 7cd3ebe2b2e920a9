#include "saccade/fleet/hand_over.h"

#include <ranges>

namespace saccade::fleet {
namespace {

// For a task to get through the link. A camera waits for each reply, and may want ten a second; with twice
// these limits, cameras fell behind and handing over gained nothing.
constexpr Seconds kLongestForPicture = 20ms, kLongestForLess = 60ms;
// Small messages make a link seem slow, so now and then a picture is sent on a poorer forecast.
constexpr Seconds kTrialPeriod = 5s, kLongestForTrial = 100ms;
constexpr Seconds kLongestWork = 40ms;              // that a helper is given at once
constexpr Seconds kLongestRoundTrip = 250ms;        // beyond it, cameras would fall behind whatever was sent
constexpr Seconds kLate = 250ms, kOverdue = 700ms;  // beyond the round trip

}  // namespace

void Excess::observe(double busy, Seconds period) {
  constexpr double kBusyEnough = 0.7;  // which leaves room for a burst
  constexpr double kGain = 2.5;        // a full machine hands over all within two seconds, and swings die away
  share_ = std::clamp(share_ + kGain * (busy - kBusyEnough) * std::min(period.count(), 1 / kGain), 0.0, 1.0);
}

bool Excess::take() {
  owed_ += share_;
  if (owed_ < 1) return false;
  owed_ -= 1;
  return true;
}

void HelperLink::on_offer(Seconds now, Seconds round_trip, int workers) {
  constexpr double kForgetting =
      1.005;  // for each probe, in case the route has changed: twice as long in half a minute
  round_trip_ = std::min(round_trip, round_trip_ * kForgetting);
  workers_ = workers;
  // Else a link that was once found too slow would never be tried again.
  constexpr double kHope = 0.98;  // for each probe of an unused link: twice as fast in ten seconds
  if (in_flight_.empty() && now - kTrialPeriod > last_arrival_)
    seconds_a_byte_ = {std::max(kHope * seconds_a_byte_.value(), std::min(seconds_a_byte_.value(), kUnknownLink))};
}

std::optional<Seconds> HelperLink::oldest_sent() const {
  std::optional<Seconds> oldest;
  for (const Task& task : in_flight_ | std::views::values) {
    if (task.sent) oldest = std::min(*task.sent, oldest.value_or(*task.sent));
  }
  return oldest;
}

std::optional<HelperLink::Choice> HelperLink::choose(Seconds now, double pixels, HandOver allowed) const {
  if (allowed == HandOver::kOff || workers_ <= 0 || round_trip_ > kLongestRoundTrip) return std::nullopt;
  double bytes_ahead = 0, pixels_ahead = 0;
  for (const Task& task : in_flight_ | std::views::values) {
    bytes_ahead += task.bytes;
    pixels_ahead += task.pixels;
  }
  const Seconds age = now - oldest_sent().value_or(now);
  const Seconds work(pixels_ahead * seconds_a_pixel_.value() / workers_);
  if (age > round_trip_ + kLate || work > round_trip_ + kLongestWork) return std::nullopt;

  const Seconds ahead = std::max<Seconds>(Seconds(bytes_ahead * seconds_a_byte_.value()) - age, 0s);
  const auto within = [&](Coding coding, Seconds limit) {
    const Seconds link =
        ahead + Seconds(pixels * bytes_a_pixel_[static_cast<size_t>(coding)].value() * seconds_a_byte_.value());
    return link <= limit ? std::optional(Choice{coding, round_trip_ + link + work}) : std::nullopt;
  };
  const bool trial = now - kTrialPeriod > last_picture_ && ahead == 0s;
  const std::optional<Choice> picture = within(Coding::kPicture, trial ? kLongestForTrial : kLongestForPicture);
  if (picture && allowed != HandOver::kFeatures) return picture;
  return within(allowed == HandOver::kPictures ? Coding::kCoarsePicture : Coding::kFeatures, kLongestForLess);
}

void HelperLink::begin(int64_t task, Seconds now, Coding coding, double pixels) {
  in_flight_[task] = {coding, pixels, pixels * bytes_a_pixel_[static_cast<size_t>(coding)].value()};
  if (coding == Coding::kPicture) last_picture_ = now;
}

void HelperLink::on_sent(int64_t task, Seconds now, size_t bytes) {
  Task& sent = in_flight_.at(task);
  sent.bytes = static_cast<double>(bytes);
  sent.sent = now;
  bytes_a_pixel_[static_cast<size_t>(sent.coding)].add(sent.bytes, sent.pixels);
}

void HelperLink::on_reply(int64_t task, Seconds now, Seconds waited, Seconds ran) {
  const Task done = in_flight_.extract(task).mapped();
  // It had the link from when it was sent, or from when the one before it had got through.
  const Seconds arrival = now - waited - ran;
  const Seconds start = std::max(done.sent.value_or(now) + round_trip_, last_arrival_);
  seconds_a_byte_.add(std::max((arrival - start).count(), 0.0), done.bytes);
  seconds_a_pixel_.add(ran.count(), done.pixels);
  last_arrival_ = std::max(last_arrival_, arrival);
}

void HelperLink::give_up(Seconds now) {
  double bytes = 0;
  for (const Task& task : in_flight_ | std::views::values) bytes += task.bytes;
  if (is_overdue(now)) seconds_a_byte_.add(kOverdue.count(), bytes);
  in_flight_.clear();
  workers_ = 0;
}

bool HelperLink::is_overdue(Seconds now) const { return now - oldest_sent().value_or(now) > round_trip_ + kOverdue; }

}  // namespace saccade::fleet
