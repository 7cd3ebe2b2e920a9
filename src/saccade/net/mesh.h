#pragma once

#include <memory>
#include <optional>
#include <span>

#include "saccade/base/time.h"
#include "saccade/net/address.h"

namespace saccade::net {

/// One end of a ZeroMQ connection, or a listener for many. For one thread at a time. No call waits for the network.
class Socket {
 public:
  struct Message {
    std::string peer;  ///< At a listener, who sent it.
    std::string body;
  };

  Socket(Socket&&) noexcept;
  Socket& operator=(Socket&&) noexcept;
  ~Socket();

  /// False, with nothing sent, if there is no connection or 64 messages are waiting. A listener names the `peer`.
  bool send(std::string_view body, std::string_view peer = {});
  std::optional<Message> receive();
  /// Once it is closed, what it has yet to send gets this long to leave, and its Mesh waits for that. By default, none.
  void set_linger(Seconds time);
  /// A listener's.
  [[nodiscard]] int port() const;
  /// Until one of them has a message, or `descriptor` can be read; but for no longer than `time`.
  static void wait(std::span<Socket* const> sockets, Seconds time, int descriptor = -1);

 private:
  friend class Mesh;
  struct State;
  explicit Socket(std::unique_ptr<State> state);
  std::unique_ptr<State> state_;
};

/// Makes sockets, which it must outlive. With a key they are encrypted by CURVE, and talk only to those who have the
/// same key. Without one, any address but loopback is refused. A peer that sends over `largest` bytes is dropped.
class Mesh {
 public:
  static constexpr const char* kKeyVariable = "SACCADE_FLEET_KEY";
  static constexpr size_t kShortestKey = 16;

  explicit Mesh(const std::string& key);
  ~Mesh();

  /// Port 0 takes any that is free.
  Socket listen(const Address& address, size_t largest);
  /// It connects again whenever it must.
  Socket connect(const Address& address, size_t largest);

  static std::string random_key();

 private:
  Socket open(const Address& address, size_t largest, bool listens);

  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace saccade::net
