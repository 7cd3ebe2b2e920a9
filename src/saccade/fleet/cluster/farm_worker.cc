#include "saccade/fleet/cluster/farm_worker.h"

#include <future>

#include "saccade/fleet/cluster/farm_messages.h"
#include "saccade/library/pipeline/runner.h"
#include "saccade/net/mesh.h"

namespace saccade::cluster {

int work_for(const net::Address& coordinator, const std::string& key, const std::string& signature,
             const Context& context) {
  net::Mesh mesh(key);
  net::Socket socket = mesh.connect(coordinator, kLargestFarmMessage);
  pipeline::Runner runner(context);
  int finished = 0;
  while (!context.stopped()) {
    socket.send(FarmMessage{FarmMessage::kHere, 0, signature}.encode());
    net::Socket::wait(std::array{&socket}, kHeartbeat);
    const FarmMessage errand = FarmMessage::decode(socket.receive().value_or(net::Socket::Message()).body);
    if (errand.kind != FarmMessage::kErrand) continue;
    std::future<std::string> reply =
        std::async(std::launch::async, pipeline::run_errand, errand.body, std::ref(runner));
    while (reply.wait_for(kHeartbeat) != std::future_status::ready)
      socket.send(FarmMessage{context.stopped() ? FarmMessage::kLeaving : FarmMessage::kHere, errand.ticket, signature}
                      .encode());
    if (context.stopped()) break;  // its result may be incomplete
    socket.send(FarmMessage{FarmMessage::kReply, errand.ticket, reply.get()}.encode());
    ++finished;
  }
  socket.send(FarmMessage{FarmMessage::kLeaving}.encode());
  std::this_thread::sleep_for(kHeartbeat);  // for that to be sent
  return finished;
}

}  // namespace saccade::cluster
