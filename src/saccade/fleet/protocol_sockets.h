#pragma once

#include <functional>

#include "saccade/base/clock.h"
#include "saccade/fleet/protocol.h"
#include "saccade/net/mesh.h"

// The two ends of the worker protocol. Each is for one thread at a time.
namespace saccade::fleet {

using Log = std::function<void(const std::string&)>;

class CoordinatorSocket {
 public:
  CoordinatorSocket(net::Mesh& mesh, const net::Address& listen, size_t largest)
      : socket_(mesh.listen(listen, largest)), address_{listen.host, socket_.port()} {}

  /// Waits up to `time` for messages, and answers each. A damaged one, or an Error from `answer`, gets a refusal.
  void serve(Seconds time, const std::function<Message(const std::string& peer, Message)>& answer);
  bool send(const std::string& peer, const Message& message) { return socket_.send(encode(message), peer); }
  [[nodiscard]] const net::Address& address() const { return address_; }

 private:
  net::Socket socket_;
  net::Address address_;
};

/// Logs when it joins, is refused or gets no answer. Says goodbye when it is destroyed.
class WorkerSocket {
 public:
  WorkerSocket(net::Mesh& mesh, const net::Address& coordinator, size_t largest, const Clock& clock, Log log)
      : socket_(mesh.connect(coordinator, largest)),
        address_(coordinator.text()),
        clock_(clock),
        log_(std::move(log)) {}
  ~WorkerSocket();

  [[nodiscard]] Seconds until_heartbeat() const { return next_heartbeat_ - clock_.now(); }
  void send_heartbeat(Message heartbeat);
  void send(const Message& message) { socket_.send(encode(message)); }
  std::optional<Message> receive();
  /// For net::Socket::wait().
  net::Socket* socket() { return &socket_; }

 private:
  void set_status(const std::string& status);

  net::Socket socket_;
  std::string address_;
  const Clock& clock_;
  Log log_;
  std::string status_;
  Message last_heartbeat_;
  Seconds last_answer_ = clock_.now(), next_heartbeat_ = last_answer_;
};

}  // namespace saccade::fleet
