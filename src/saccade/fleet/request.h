#pragma once

#include "saccade/fleet/placement_planner.h"
#include "saccade/fleet/result_log.h"

namespace saccade::fleet {

inline constexpr int kHighestPriority = 9;

/// A tenant's request, from its acceptance to its end.
struct Request {
  enum class State { kQueued, kStarting, kServed, kDone, kCancelled };
  static constexpr std::array kStateNames{"queued", "starting", "served", "done", "cancelled"};

  Query query;
  std::string tenant;
  int priority = 0;
  std::optional<Seconds> duration;  ///< From its first result. Without one, it lasts until it is cancelled.
  Seconds submitted{};
  std::optional<Seconds> started;
  State state = State::kQueued;

  Seconds queued{};  ///< When it last joined the queue.
  Seconds waited{};  ///< In the queue, before that.
  std::string reason;
  Seconds examined = -Seconds::max();  ///< When that was last worked out in full.
  bool hitchhiked = false;
  int64_t deployment = 0;
  /// It is being moved. It stays with both deployments until the old has answered all that the new did not get.
  struct Handover {
    int64_t to = 0;
    std::optional<int64_t> first_frame;
    Seconds since{};  ///< That frame's result.
  };
  std::optional<Handover> handover;
  int64_t last_frame = -1;  ///< That its deployment answered.
  Seconds settled{};        ///< When it came to that deployment.
  int moves = 0;
  ResultLog results;

  // For an analysis, whose id is then in `deployment`.
  AnalysisTerms terms;
  LineTotals totals, earlier_totals;  ///< Now, and when it came to that analysis.

  [[nodiscard]] double weight_at(Seconds now) const {
    constexpr Seconds kAgeing = 30s;  // in the queue, which counts as one level of priority
    return 1 + priority + (state == State::kQueued ? (now - queued) / kAgeing : 0);
  }
  [[nodiscard]] bool is_over() const { return state >= State::kDone; }
};

/// One model on one camera, for any number of requests.
struct Deployment {
  enum class State {
    kWaiting,  ///< For the cores of the one that it replaces.
    kStarting,
    kRunning,
    kDraining,  ///< It gets no more frames, and will give way to one that waits.
  };
  static constexpr std::array kStateNames{"waiting", "starting", "running", "draining"};

  int64_t id = 0;
  Placement placement;
  Footprint footprint;
  std::vector<std::string> stages, hosts;  ///< For each partition.
  State state = State::kStarting;
  Seconds since{};
  int64_t replaces = 0;                          ///< One whose cores it needs. Frames are held for it meanwhile.
  bool closed = false;                           ///< To hitchhikers, so that its cores come free.
  std::optional<std::vector<double>> latencies;  ///< The latest forecast, unless it cannot keep up.
  Seconds answered{};                            ///< When it last gave a result.

  [[nodiscard]] bool meets(const Query& query) const { return latencies && query.is_met(placement, *latencies); }
};

}  // namespace saccade::fleet
