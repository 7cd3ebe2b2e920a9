#pragma once

#include <map>

#include "saccade/fleet/detection_task.h"
#include "saccade/forecast/ewma.h"

// How much of the detector's work to hand to helpers, to which, and in what form. Nothing here has a thread or a clock.
namespace saccade::fleet {

/// What may be sent.
enum class HandOver { kAuto, kPictures, kFeatures, kOff };
inline constexpr std::array<std::string_view, 4> kHandOverNames{"auto", "pictures", "features", "off"};

/// The share of the work to hand over, which rises for as long as this computer is too busy.
class Excess {
 public:
  /// `busy` is the share of the CPUs that was in use for the last `period`.
  void observe(double busy, Seconds period);
  /// For each request: true for that share of them, evenly spread.
  bool take();
  [[nodiscard]] double share() const { return share_; }

 private:
  double share_ = 0, owed_ = 0;
};

/// Forecasts how soon one helper would answer, from the tasks that it has and those that it has done.
class HelperLink {
 public:
  void on_offer(Seconds now, Seconds round_trip, int workers);

  struct Choice {
    Coding coding = Coding::kPicture;
    Seconds delay{};  ///< Until the reply.
  };
  /// A picture spares this computer most, so it is sent unless the link would take too long. Nothing if even features
  /// would, or if the helper has enough to do.
  [[nodiscard]] std::optional<Choice> choose(Seconds now, double pixels, HandOver allowed) const;

  /// From the choice on, so that the next one allows for this task.
  void begin(int64_t task, Seconds now, Coding coding, double pixels);
  void on_sent(int64_t task, Seconds now, size_t bytes);
  void on_reply(int64_t task, Seconds now, Seconds waited, Seconds ran);
  void forget(int64_t task) { in_flight_.erase(task); }
  /// Forgets every task. It takes no more until its next offer, and is taken for as slow as they have shown it to be.
  void give_up(Seconds now);

  /// Some task has taken so long that the helper or the link has probably failed.
  [[nodiscard]] bool is_overdue(Seconds now) const;
  [[nodiscard]] int workers() const { return workers_; }

 private:
  static constexpr double kUnknownLink = 1e-6;  ///< Seconds a byte: 8 Mbit/s, at which a usual picture is tried.

  struct Task {
    Coding coding = Coding::kPicture;
    double pixels = 0, bytes = 0;
    std::optional<Seconds> sent;
  };
  /// The quotient of two sums over the latest tasks, so that large ones weigh most.
  struct Rate {
    double at_first = 0;
    forecast::Ewma amount{0.1}, per{0.1};

    void add(double more, double for_more) {
      amount.add(more);
      per.add(for_more);
    }
    [[nodiscard]] double value() const { return per.value() > 0 ? amount.value() / per.value() : at_first; }
  };

  [[nodiscard]] std::optional<Seconds> oldest_sent() const;

  int workers_ = 0;
  Seconds round_trip_ = Seconds::max();  ///< Of an empty link.
  std::map<int64_t, Task> in_flight_;
  std::array<Rate, 3> bytes_a_pixel_{{{0.3}, {0.16}, {0.02}}};  ///< By coding; at first, as for usual traffic.
  Rate seconds_a_byte_{kUnknownLink};
  Rate seconds_a_pixel_{8e-8};  ///< At first, a desktop's core.
  Seconds last_arrival_{}, last_picture_ = -Seconds::max();
};

}  // namespace saccade::fleet
