#pragma once

#include <map>

#include "saccade/base/time.h"
#include "saccade/inference/piece_runner.h"

// The worker protocol: one message format for the fleet's agents and a pipeline's workers. A worker sends heartbeats to
// its coordinator, and joins with the first. Each says which assignment the worker has, so a lost message or a restart
// at either end is noticed. Agents also send each other frames in this format.
namespace saccade::fleet {

inline constexpr Seconds kHeartbeatPeriod = 0.25s;

// A peer that sends more is disconnected.
inline constexpr size_t kLargestControlMessage = size_t{8} << 20U;
inline constexpr size_t kLargestTaskMessage = size_t{64} << 20U;
inline constexpr size_t kLargestFrameMessage = size_t{128} << 20U;  ///< Also of its tensors, once they are expanded.

/// Which of a camera's streams a picture is in.
enum class Stream : uint8_t { kOnly, kCoarse, kFine };

struct Message {
  enum class Kind : uint8_t {
    kHeartbeat,   ///< The subject is an agent's name or a step's signature. The number is its assignment's, or 0.
    kGoodbye,     ///< A worker's last heartbeat again, as it ends.
    kAssignment,  ///< What a worker should run, under a number.
    kReply,       ///< The result of the task or the frame with that number.
    kAck,
    kRefusal,  ///< The payload says why.
    kFetch,    ///< Asks for the model whose digest is the subject, from the byte with that number.
    kChunk,    ///< Answers it, with the same subject and number.
    kPing,
    kPong,      ///< Gives its ping's `sent` back, with its own clock's time as `captured`.
    kPicture,   ///< The subject is the stage that it is for, and the number is the frame's.
    kTensors,   ///< Likewise.
    kProbe,     ///< Asks a helper what it can take.
    kOffer,     ///< Gives its `sent` back. The number is of workers, and the subject is the detector's digest.
    kDetect,    ///< A DetectionTask, under a number.
    kDetected,  ///< Its reply, or none if it failed. `sent` is how long it waited, and `coding` how long it ran.
  };

  Kind kind = Kind::kAck;
  std::string subject;
  int64_t number = 0;
  std::string payload;

  // The rest is sent only with kPing and the kinds after it.
  Seconds captured{}, sent{};  ///< By the receiver's clock.
  Seconds coding{};            ///< That its tensors took to compress.
  float scale = 1;             ///< Its picture's size over that at which the model was timed.
  bool held = false;           ///< It was kept waiting, so its transfer says little of the link.
  Stream stream = Stream::kOnly;

  bool operator==(const Message&) const = default;
};

/// Begins with the protocol's version. Numbers are little-endian.
std::string encode(const Message& message);
/// Throws Error if it is damaged or from another version.
Message decode(std::string_view bytes);

/// The workers that are alive, each with what its last heartbeat said. One is taken for dead after `timeout` without.
template <class Status>
struct Membership {
  struct Member {
    Seconds last_heartbeat{};
    Status status;
  };

  void expire(Seconds now) {
    std::erase_if(members, [&](const auto& entry) { return now - entry.second.last_heartbeat > timeout; });
  }

  Seconds timeout{};
  std::map<std::string, Member> members;
};

/// A payload of tensors, without loss. Each of a float's four bytes is compressed with its like: exponents vary little,
/// and what comes from bf16 ends in zeros.
std::string pack(const inference::Tensors& tensors);
/// Throws Error if they are damaged or too large.
inference::Tensors unpack(std::string_view bytes);

}  // namespace saccade::fleet
