#pragma once

#include <map>
#include <optional>

#include "saccade/base/geometry.h"
#include "saccade/inference/chain.h"
#include "saccade/net/mqtt_client.h"

// What the controller and its agents tell each other. An agent reports several times a second, and is answered with all
// that it should be running, so a lost message or a restart at either end does no harm.
namespace saccade::fleet {

inline constexpr Seconds kReportPeriod = 0.25s;

inline constexpr const char* kRelayPrefix = "relay/";

/// Where a stage sends its frames.
struct Target {
  std::string stage, address;
  bool hold = false;  ///< It is not there yet; frames wait for it.
  bool fine = false;  ///< Of a frame that comes in two grades, it gets the fine one.

  bool operator==(const Target&) const = default;
};

/// Which of a camera's streams a picture is in.
enum class Stream : uint8_t { kOnly, kCoarse, kFine };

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

struct Orders {
  std::vector<Stage> stages;
  std::vector<std::string> models;                ///< To time.
  std::map<std::string, std::string> neighbours;  ///< Addresses to keep in touch with, by node.
  double slowdown = 1;
  std::string interface;
  net::Broker broker;  ///< Without a host, there is none.
  std::string topic;

  bool operator==(const Orders&) const = default;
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
};

struct Report {
  std::string host;
  std::string address;
  std::string orders;  ///< The checksum of those that it has.
  std::vector<StageReport> stages;
  std::vector<Result> results;
  std::map<std::string, std::vector<double>> unit_seconds;  ///< Of the models in its orders that it has timed.
  std::vector<std::string> unreachable;
  double traffic = 0;  ///< Bits a second that leave by its interface.
  std::string problem;
};

/// The first byte of a message. The rest is JSON, but for a refusal's, which is text, and a chunk's.
enum class Subject : char {
  kReport = 'R',
  kOrders = 'O',
  kFetch = 'F',
  kChunk = 'C',
  kRefusal = 'N',
  kNothingNew = '.'
};
inline constexpr size_t kChunkBytes = size_t{1} << 17U;
inline constexpr size_t kLargestControlMessage = size_t{8} << 20U;

struct Fetch {
  std::string model;
  size_t offset = 0;
};

std::string encode(const Report& report);
std::string encode(const Orders& orders);
std::string encode(const Fetch& fetch);
// These take a whole message, and throw Error if it is damaged or from another version.
Report decode_report(std::string_view message);
Orders decode_orders(std::string_view message);
Fetch decode_fetch(std::string_view message);

}  // namespace saccade::fleet
