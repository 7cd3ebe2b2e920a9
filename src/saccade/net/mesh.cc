#include "saccade/net/mesh.h"

#include <random>
#include <thread>
#include <zmq_addon.hpp>

#include "saccade/base/error.h"
#include "saccade/base/files.h"
#include "saccade/net/interfaces.h"

namespace saccade::net {
namespace {

/// Answers ZeroMQ's authentication protocol (RFC 27) until the context ends.
void authenticate(zmq::socket_t zap, const std::string& public_key) {
  constexpr size_t kKeyPart = 6;
  while (true) try {
      const zmq::multipart_t request(zap);
      const bool known = request.size() > kKeyPart && request[kKeyPart].to_string_view() == public_key;
      zmq::multipart_t reply;
      for (const std::string& part :
           std::array<std::string, 6>{"1.0", request[1].to_string(), known ? "200" : "400", "", "", ""})
        reply.addstr(part);
      reply.send(zap);
    } catch (const zmq::error_t& error) {
      if (error.num() != EINTR) return;
    }
}

}  // namespace

struct Socket::State {
  zmq::socket_t socket;
  bool listens = false;
};

Socket::Socket(std::unique_ptr<State> state) : state_(std::move(state)) {}
Socket::Socket(Socket&&) noexcept = default;
Socket& Socket::operator=(Socket&&) noexcept = default;
Socket::~Socket() = default;

bool Socket::send(std::string_view body, std::string_view peer) {
  void* const socket = state_->socket.handle();
  if (state_->listens && zmq_send(socket, peer.data(), peer.size(), ZMQ_DONTWAIT | ZMQ_SNDMORE) < 0) return false;
  return zmq_send(socket, body.data(), body.size(), ZMQ_DONTWAIT) >= 0;
}

std::optional<Socket::Message> Socket::receive() {
  zmq::message_t part;
  if (zmq_msg_recv(part.handle(), state_->socket.handle(), ZMQ_DONTWAIT) < 0) return std::nullopt;
  Message message{state_->listens ? part.to_string() : ""};
  while (part.more() && zmq_msg_recv(part.handle(), state_->socket.handle(), ZMQ_DONTWAIT) >= 0) {
  }
  message.body = part.to_string();
  return message;
}

void Socket::set_linger(Seconds time) { state_->socket.set(zmq::sockopt::linger, static_cast<int>(time / 1ms)); }

int Socket::port() const {
  const std::string endpoint = state_->socket.get(zmq::sockopt::last_endpoint);
  return std::stoi(endpoint.substr(endpoint.rfind(':') + 1));
}

void Socket::wait(std::span<Socket* const> sockets, Seconds time, int descriptor) {
  std::vector<zmq_pollitem_t> items;
  for (const Socket* socket : sockets) items.push_back({socket->state_->socket.handle(), 0, ZMQ_POLLIN});
  if (descriptor >= 0) items.push_back({nullptr, descriptor, ZMQ_POLLIN});
  zmq_poll(items.data(), std::ssize(items), std::max(0L, std::lround(std::ceil(time / 1ms))));
}

struct Mesh::State {
  zmq::context_t context;
  std::string secret_key, public_key;  ///< In Z85.
  std::jthread authenticator;
};

Mesh::Mesh(const std::string& key) : state_(std::make_unique<State>()) {
  if (key.empty()) return;
  if (key.size() < kShortestKey)
    throw UsageError("the fleet's key needs {} characters or more, such as 'openssl rand -hex 16' prints",
                     kShortestKey);
  if (zmq_has("curve") == 0) throw Error("this build's ZeroMQ has no CURVE, so it cannot use a key");
  std::array<uint8_t, 32> bytes{};
  const std::string digest = sha256("saccade fleet " + key);
  for (size_t index = 0; index < bytes.size(); ++index)
    bytes[index] = std::stoi(digest.substr(2 * index, 2), nullptr, 16);
  std::array<char, 41> secret_key{}, public_key{};
  zmq_z85_encode(secret_key.data(), bytes.data(), bytes.size());
  zmq_curve_public(public_key.data(), secret_key.data());
  zmq_z85_decode(bytes.data(), public_key.data());
  state_->secret_key = secret_key.data();
  state_->public_key = public_key.data();

  zmq::socket_t zap(state_->context, zmq::socket_type::rep);
  zap.set(zmq::sockopt::linger, 0);
  zap.bind("inproc://zeromq.zap.01");
  state_->authenticator = std::jthread(authenticate, std::move(zap), std::string(bytes.begin(), bytes.end()));
}

Mesh::~Mesh() { state_->context.shutdown(); }

Socket Mesh::open(const Address& address, size_t largest, bool listens) try {
  constexpr int kMostWaiting = 64;  // messages in each direction, which bounds the memory that a slow peer can take
  constexpr int kRetransmitTimeoutMs = 8000;  // else, after a cut, TCP's ever longer pauses would outlast the cut
  constexpr int kConnectTimeoutMs = 2000;     // likewise
  constexpr int kRetryMs = 100;
  const bool secured = !state_->secret_key.empty();
  if (!secured && !address.is_loopback())
    throw UsageError("{} is beyond this computer, so it needs the fleet's key in {}", address.text(), kKeyVariable);
  zmq::socket_t socket(state_->context, listens ? zmq::socket_type::router : zmq::socket_type::dealer);
  socket.set(zmq::sockopt::linger, 0);
  socket.set(zmq::sockopt::sndhwm, kMostWaiting);
  socket.set(zmq::sockopt::rcvhwm, kMostWaiting);
  socket.set(zmq::sockopt::maxmsgsize, static_cast<int64_t>(largest));
  socket.set(zmq::sockopt::ipv6, address.host.find(':') != std::string::npos);
  socket.set(zmq::sockopt::tcp_maxrt, kRetransmitTimeoutMs);
  socket.set(zmq::sockopt::connect_timeout, kConnectTimeoutMs);
  socket.set(zmq::sockopt::reconnect_ivl, kRetryMs);
  if (secured) socket.set(zmq::sockopt::curve_secretkey, state_->secret_key);
  if (listens) {
    socket.set(zmq::sockopt::router_mandatory, true);
    socket.set(zmq::sockopt::tcp_keepalive, 1);
    if (secured) socket.set(zmq::sockopt::curve_server, true);
    // It binds only to numbers.
    const bool named = address.host.find_first_not_of("0123456789.") != std::string::npos &&
                       address.host.find(':') == std::string::npos;
    const Address number{named ? own_host_toward({address.host}).value_or(address.host) : address.host, address.port};
    socket.bind("tcp://" + number.text());
  } else {
    socket.set(zmq::sockopt::immediate, true);
    if (secured) socket.set(zmq::sockopt::curve_publickey, state_->public_key);
    if (secured) socket.set(zmq::sockopt::curve_serverkey, state_->public_key);
    socket.connect("tcp://" + address.text());
  }
  return Socket(std::make_unique<Socket::State>(std::move(socket), listens));
} catch (const zmq::error_t& error) {
  throw Error("cannot {} {}: {}", listens ? "listen on" : "connect to", address.text(), error.what());
}

Socket Mesh::listen(const Address& address, size_t largest) { return open(address, largest, true); }
Socket Mesh::connect(const Address& address, size_t largest) { return open(address, largest, false); }

std::string Mesh::random_key() {
  std::random_device source("/dev/urandom");
  return std::format("{:08x}{:08x}{:08x}{:08x}", source(), source(), source(), source());
}

}  // namespace saccade::net
