#include "saccade/fleet/protocol_sockets.h"

#include "saccade/base/error.h"

namespace saccade::fleet {

void CoordinatorSocket::serve(Seconds time, const std::function<Message(const std::string&, Message)>& answer) {
  constexpr int kMostAtOnce = 1000;  // so that a flood cannot hold up the caller's other work
  net::Socket::wait(std::array{&socket_}, time);
  for (int count = 0; count < kMostAtOnce; ++count) {
    const std::optional<net::Socket::Message> received = socket_.receive();
    if (!received) return;
    try {
      send(received->peer, answer(received->peer, decode(received->body)));
    } catch (const Error& error) {
      send(received->peer, {.kind = Message::Kind::kRefusal, .payload = error.what()});
    }
  }
}

WorkerSocket::~WorkerSocket() {
  last_heartbeat_.kind = Message::Kind::kGoodbye;
  socket_.set_linger(kHeartbeatPeriod);
  send(last_heartbeat_);
}

void WorkerSocket::send_heartbeat(Message heartbeat) {
  constexpr Seconds kWarnAfter = 5s;  // longer than a restart of the coordinator takes
  send(heartbeat);
  last_heartbeat_ = std::move(heartbeat);
  next_heartbeat_ = clock_.now() + kHeartbeatPeriod;
  if (clock_.now() - last_answer_ > kWarnAfter)
    set_status(std::format("the controller at {} does not answer; it may be down, or have another key", address_));
}

std::optional<Message> WorkerSocket::receive() {
  while (const std::optional<net::Socket::Message> received = socket_.receive()) try {
      last_answer_ = clock_.now();
      Message message = decode(received->body);
      set_status(message.kind == Message::Kind::kRefusal ? "the controller refuses it: " + message.payload
                                                         : "joined the fleet at " + address_);
      return message;
    } catch (const Error& error) {
      set_status(error.what());
    }
  return std::nullopt;
}

void WorkerSocket::set_status(const std::string& status) {
  if (std::exchange(status_, status) != status) log_(status);
}

}  // namespace saccade::fleet
