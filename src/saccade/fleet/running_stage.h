#pragma once

#include "saccade/fleet/frame_sender.h"
#include "saccade/fleet/stage_worker.h"

namespace saccade::fleet {

/// One stage of an agent, as its network thread sees it: what comes in, what goes on, and the sums for the report.
class RunningStage {
 public:
  /// A relay has no worker. The rest must outlive it.
  RunningStage(std::unique_ptr<StageWorker> worker, net::Mesh& mesh, net::Socket& inbox, const Clock& clock)
      : mesh_(mesh), inbox_(inbox), clock_(clock), report_{.ready = !worker}, worker_(std::move(worker)) {}

  void update(const Stage& stage, double slowdown);
  void receive(Message message, const std::string& peer);
  /// Acts on its worker's events, polls its senders, and adds their sockets. Gives the answers in those events.
  std::vector<StageEvent::Answer> poll(std::vector<net::Socket*>& sockets);

  [[nodiscard]] const Stage& stage() const { return stage_; }
  /// A partition is ready only once it is connected to the next.
  [[nodiscard]] bool is_ready() const;
  StageReport take_report();
  /// True once it can be destroyed without waiting.
  bool stop() { return !worker_ || worker_->stop(); }

 private:
  void on_event(const StageEvent& event);
  void forward(const Message& message);
  void acknowledge() { inbox_.send(encode(Message{Message::Kind::kAck}), peer_); }

  net::Mesh& mesh_;
  net::Socket& inbox_;
  const Clock& clock_;
  Stage stage_;
  StageReport report_;
  std::string peer_;                            ///< That sent the last frame.
  std::map<std::string, FrameSender> senders_;  ///< Those of former targets stay until they are idle.
  std::unique_ptr<StageWorker> worker_;
};

}  // namespace saccade::fleet
