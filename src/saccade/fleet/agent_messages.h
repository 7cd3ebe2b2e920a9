#pragma once

#include <map>
#include <optional>

#include "saccade/base/geometry.h"
#include "saccade/fleet/analysis_terms.h"
#include "saccade/fleet/hand_over.h"
#include "saccade/fleet/protocol.h"
#include "saccade/inference/chain.h"
#include "saccade/net/mqtt_client.h"

// The payloads between the controller and its agents. An agent's heartbeat carries its Report. Whenever its Assignment
// is out of date it is sent the whole of the new one, so a lost message or a restart at either end does no harm.
namespace saccade::fleet {

inline constexpr const char* kRelayPrefix = "relay/";

/// Where a stage sends its frames.
struct Target {
  std::string stage, address;
  bool hold = false;  ///< It is not there yet; frames wait for it.
  bool fine = false;  ///< Of a frame that comes in two qualities, it gets the fine one.

  bool operator==(const Target&) const = default;
};

/// A relay takes both streams, and a partition one.
inline bool takes(const Target& target, Stream stream) {
  return stream == Stream::kOnly || target.stage.starts_with(kRelayPrefix) || target.fine == (stream == Stream::kFine);
}

/// A request that gets one of a stage's outputs.
struct Listener {
  int64_t request = 0;
  std::string tenant;
  size_t output = 0;

  bool operator==(const Listener&) const = default;
};

struct Stage {
  enum class Role { kCamera, kRelay, kPartition };

  /// What it does, which never changes under one id.
  struct Work {
    Role role = Role::kRelay;
    std::string camera, source;
    double rate = 0;
    int width = 0, height = 0;

    std::string model;  ///< Its digest.
    size_t first = 0, last = 0;
    inference::Outputs wanted = 0;
    std::map<std::string, inference::Shape> shapes;  ///< Of its usual inputs.
    bool replies = false;                            ///< The outputs go back the way that the inputs came.

    std::vector<std::string> fingerprints;  ///< Of the source's pinned certificates.

    bool operator==(const Work&) const = default;
  };

  std::string id;
  Work work;
  std::vector<Target> targets;
  std::vector<Listener> listeners;
  bool coarse = false, also_fine = false;  ///< What a camera sends.

  bool operator==(const Stage&) const = default;
};

/// One camera, decoded, detected and tracked once for any number of requests.
struct AnalysisOrder {
  /// Never changes under one id.
  struct Work {
    std::string camera, source;
    std::vector<std::string> fingerprints;
    double rate = 0;  ///< Of its answers.
    bool poses = false;
    double accuracy = 0;  ///< As for `saccade count`.

    bool operator==(const Work&) const = default;
  };
  struct Subscriber {
    int64_t request = 0;
    std::string tenant, task;
    AnalysisTerms terms;
    LineTotals earlier;  ///< What was counted before it came to this analysis.

    bool operator==(const Subscriber&) const = default;
  };

  std::string id;
  Work work;
  std::vector<Subscriber> subscribers;

  bool operator==(const AnalysisOrder&) const = default;
};

/// All that one agent should run.
struct Assignment {
  std::vector<Stage> stages;
  std::vector<std::string> models;                ///< To time.
  std::map<std::string, std::string> neighbours;  ///< Addresses to ping, by node.
  double slowdown = 1;
  std::string interface;
  net::Broker broker;  ///< Without a host, there is none.
  std::string topic;
  std::vector<AnalysisOrder> analyses;
  int cores = 0;  ///< For those, and for the detections that lower nodes hand over.
  HandOver hand_over = HandOver::kAuto;
  bool early_exit = false;

  bool operator==(const Assignment&) const = default;
};

/// Its sums are since the last report.
struct StageReport {
  std::string id;
  bool ready = false;
  std::string problem;
  double runs = 0, compute_seconds = 0;  ///< A frame larger than the usual counts as more than one run.
  double arrivals = 0, transfer_seconds = 0;
  int64_t sent_bytes = 0, dropped = 0;
  double picture_bytes = 0, coarse_bytes = 0;  ///< A camera's, of late; 0 without a new frame.
};

struct Result {
  std::string stage;
  std::vector<int64_t> requests;
  int64_t frame = 0;
  double seconds = 0;  ///< Since the frame was decoded.
  std::string label;
  double score = 0;
  AnalysisAnswer answer;  ///< From an analysis, in the place of those two.
};

/// What an agent has handed to one above it, since it started.
struct HandedOver {
  int64_t pictures = 0, features = 0, taken_back = 0, bytes = 0;
};

struct Report {
  std::string host;
  std::string address;
  std::vector<StageReport> stages;
  std::vector<Result> results;
  std::map<std::string, std::vector<double>> unit_seconds;  ///< Of the models in its assignment that it has timed.
  std::vector<std::string> unreachable;
  double traffic = 0;  ///< Bits a second that leave by its interface.
  std::string problem;
  double busy = 0;                                ///< The share of its cores that it has used in the last seconds.
  double excess = 0;                              ///< The share of its detections that it would hand over.
  std::map<std::string, HandedOver> handed_over;  ///< By node.
};

/// `assignment` is the number of the one that the agent has.
Message heartbeat_of(const Report& report, int64_t assignment);
/// Its number is a hash of its payload.
Message message_of(const Assignment& assignment);
// These throw Error if the payload is damaged.
Report report_in(const Message& heartbeat);
Assignment assignment_in(const Message& message);

}  // namespace saccade::fleet
