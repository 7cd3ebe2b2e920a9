#include "saccade/fleet/running_stage.h"

#include "saccade/base/error.h"

namespace saccade::fleet {

void RunningStage::update(const Stage& stage, double slowdown) try {
  stage_ = stage;
  if (worker_) worker_->configure(stage, slowdown);
  for (const Target& target : stage.targets)
    senders_.try_emplace(target.stage, mesh_, clock_).first->second.set_target(target);
} catch (const Error& error) {
  on_event({.problem = error.what()});
}

void RunningStage::forward(const Message& message) {
  for (const Target& target : stage_.targets) {
    if (takes(target, message.stream) && senders_.contains(target.stage)) senders_.at(target.stage).enqueue(message);
  }
}

void RunningStage::receive(Message message, const std::string& peer) {
  peer_ = peer;
  message.sent = std::max<Seconds>(clock_.now() - message.sent, 0s);
  if (!worker_) {
    report_.arrivals += message.held ? 0 : 1;
    report_.transfer_seconds += message.held ? 0 : message.sent.count();
    forward(message);
  } else if (worker_->take(std::move(message))) {
    return;
  } else {
    ++report_.dropped;
  }
  acknowledge();
}

void RunningStage::on_event(const StageEvent& event) {
  if (event.problem) {
    report_.ready = event.problem->empty();
    report_.problem = *event.problem;
  }
  if (event.dequeued) acknowledge();
  report_.runs += event.sums.runs;
  report_.compute_seconds += event.sums.compute_seconds;
  report_.arrivals += event.sums.arrivals;
  report_.transfer_seconds += event.sums.transfer_seconds;
  report_.picture_bytes = std::max(report_.picture_bytes, event.sums.picture_bytes);
  report_.coarse_bytes = std::max(report_.coarse_bytes, event.sums.coarse_bytes);
  if (!event.output) return;
  if (event.output->kind == Message::Kind::kReply) {
    inbox_.send(encode(*event.output), peer_);
  } else {
    forward(*event.output);
  }
}

std::vector<StageEvent::Answer> RunningStage::poll(std::vector<net::Socket*>& sockets) {
  std::vector<StageEvent::Answer> answers;
  for (StageEvent& event : worker_ ? worker_->take_events() : std::vector<StageEvent>()) {
    on_event(event);
    std::ranges::move(event.answers, std::back_inserter(answers));
  }
  std::erase_if(senders_, [&](const auto& entry) {
    return entry.second.is_idle() && std::ranges::count(stage_.targets, entry.first, &Target::stage) == 0;
  });
  for (auto& [stage, sender] : senders_) {
    for (const Message& reply : sender.poll()) inbox_.send(encode(reply), peer_);
    sender.add_to(report_);
    if (sender.socket() != nullptr) sockets.push_back(sender.socket());
  }
  return answers;
}

bool RunningStage::is_ready() const {
  return report_.ready &&
         (stage_.work.role != Stage::Role::kPartition ||
          std::ranges::all_of(senders_, [](const auto& entry) { return entry.second.is_connected(); }));
}

StageReport RunningStage::take_report() {
  StageReport taken = std::exchange(report_, {.ready = report_.ready, .problem = report_.problem});
  taken.id = stage_.id;
  taken.ready = is_ready();
  return taken;
}

}  // namespace saccade::fleet
