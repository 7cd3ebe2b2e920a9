#pragma once

#include <charconv>
#include <format>
#include <string>

#include "saccade/base/time.h"

namespace saccade::cluster {

inline constexpr size_t kLargestFarmMessage = size_t{64} << 20U;
inline constexpr Seconds kHeartbeat = 0.25s;

/// Between a pipeline's coordinator and a worker: a letter, a ticket in decimal, a space and a body.
struct FarmMessage {
  enum Kind : char {
    kHere = 'H',  ///< With the ticket that it works on, or 0. The body is its step's signature.
    kErrand = 'E',
    kReply = 'R',
    kLeaving = 'L',
  };
  char kind = 0;
  int64_t ticket = 0;
  std::string body;

  [[nodiscard]] std::string encode() const { return std::format("{}{} {}", kind, ticket, body); }
  /// What is damaged has no kind.
  static FarmMessage decode(const std::string& bytes) {
    const size_t space = bytes.find(' ', 1);
    if (space == std::string::npos) return {};
    FarmMessage message{bytes.front(), 0, bytes.substr(space + 1)};
    std::from_chars(&bytes[1], &bytes[space], message.ticket);
    return message;
  }
};

}  // namespace saccade::cluster
