#include "saccade/fleet/helper.h"

#include "saccade/base/error.h"
#include "saccade/base/printable.h"
#include "saccade/fleet/detection_worker.h"

namespace saccade::fleet {
namespace {

struct Invitation {
  net::Address address;
  std::string key;
};

class Unwelcome : public Error {
 public:
  using Error::Error;
};

Invitation pair_with(const HelperOptions& options, const StopFlag& stop) {
  net::Call call = options.server;
  call.method = "POST";
  call.url += "/api/helpers";
  call.body = "{}";
  call.stop = &stop;
  const net::Answer answer = net::call(call);
  if (answer.status == 401)
    throw Unwelcome("the server needs its token in SACCADE_TOKEN{}", call.token.empty() ? "" : ", and that is not it");
  const auto& json = answer.json;
  if (!answer.ok()) throw Error("the server refused: {}", printable_line(answer.complaint()));
  if (!json.value("port", json).is_number_integer() || !json.value("key", json).is_string())
    throw Error("what answers there is no Saccade server");
  if (json.value("detector", json) != detector_digest())
    throw Unwelcome("the server has another release of Saccade; install the same on both computers");
  return {{options.host, json.at("port")}, json.at("key")};
}

/// Until the server falls silent. False if it was never heard.
bool help(const Invitation& invitation, const HelperOptions& options, DetectionWorker& worker, const Wakeup& wakeup,
          const Context& context) {
  constexpr Seconds kServerTimeout = 4s;  // sixteen probes
  constexpr Seconds kGoodbyeTime = 0.3s;
  net::Mesh mesh(invitation.key);
  net::Socket socket = mesh.connect(invitation.address, kLargestTaskMessage);
  const Seconds start = real_clock().now();
  for (Seconds heard = start, greeted{}; !context.stopped();) {
    wakeup.clear();
    const Seconds now = real_clock().now();
    while (const std::optional<net::Socket::Message> received = socket.receive()) {
      Message message = decode(received->body);
      worker.take("", message);
      if (std::exchange(heard, now) == start) options.log("paired; the server now hands over what it has no time for");
    }
    if (now - heard > kServerTimeout) return heard != start;
    if (now - greeted >= kHeartbeatPeriod && (heard == start || now - heard > 1s)) {
      socket.send(encode({Message::Kind::kHeartbeat, options.name}));
      greeted = now;
    }
    worker.send_replies(socket);
    net::Socket::wait(std::array{&socket}, kHeartbeatPeriod, wakeup.descriptor);
  }
  socket.set_linger(kGoodbyeTime);
  socket.send(encode({Message::Kind::kGoodbye}));
  return true;
}

}  // namespace

int64_t run_helper(const HelperOptions& options, const Context& context) {
  constexpr Seconds kRetryAfter = 2s;
  if (!inference::StagedDetector::can_run({.kind = inference::RuntimeOptions::Kind::kNative}))
    throw Error("this computer's CPU cannot run the native runtime, which a helper needs");
  int64_t done = 0;
  std::string last_problem;
  for (bool first = true; first || context.stop->sleep(kRetryAfter); first = false) {
    // A new worker each time, since another run of the server numbers its tasks anew.
    const Wakeup wakeup;
    DetectionWorker worker(context.threads, wakeup);
    try {
      const Invitation invitation = pair_with(options, *context.stop);
      if (!help(invitation, options, worker, wakeup, context))
        throw Error("nothing answers at {}; let that port through the server's firewall", invitation.address.text());
      last_problem.clear();
      if (!context.stopped()) options.log("the server has fallen silent; waiting for it");
    } catch (const Unwelcome&) {
      throw;
    } catch (const Error& error) {
      if (first) throw;
      if (std::exchange(last_problem, error.what()) != error.what() && !context.stopped()) options.log(last_problem);
    }
    done += worker.done();
  }
  return done;
}

}  // namespace saccade::fleet
