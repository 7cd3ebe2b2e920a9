#include "saccade/fleet/cluster/dispatcher.h"

#include <ranges>

#include "saccade/base/clock.h"
#include "saccade/base/error.h"

namespace saccade::cluster {
namespace {

constexpr Seconds kWorkerSilence = 10s;

}  // namespace

Dispatcher::Dispatcher(const net::Address& listen, const std::string& key)
    : mesh_(key),
      socket_(mesh_.listen(listen, kLargestFarmMessage)),
      address_{listen.host, socket_.port()},
      thread_([this](const std::stop_token& stop) { run(stop); }) {}

int Dispatcher::workers_for(const std::string& step) {
  const std::scoped_lock lock(mutex_);
  return static_cast<int>(std::ranges::count(hands_ | std::views::values, step, &Hand::step));
}

std::optional<std::string> Dispatcher::call(const std::string& step, const std::string& errand, Seconds patience,
                                            const StopFlag* stop) {
  std::unique_lock lock(mutex_);
  const auto entry = errands_.insert(errands_.end(), {++last_ticket_, step, errand});
  bool died = false;
  for (Seconds staffed = real_clock().now(); !entry->reply && !died && (stop == nullptr || !stop->requested());) {
    replied_.wait_for(lock, kHeartbeat);
    const Seconds now = real_clock().now();
    died = !entry->reply && !entry->worker.empty() && now - entry->confirmed > kWorkerSilence;
    if (std::ranges::count(hands_ | std::views::values, step, &Hand::step) > 0) staffed = now;
    if (now - staffed > patience) break;
  }
  std::optional<std::string> reply = std::move(entry->reply);
  errands_.erase(entry);
  if (died) throw Error("its worker died");
  return reply;
}

void Dispatcher::hear(const std::string& peer, FarmMessage message) {
  const Seconds now = real_clock().now();
  if (message.kind == FarmMessage::kHere) hands_[peer] = {message.body, now};
  if (message.kind == FarmMessage::kLeaving) hands_.erase(peer);
  for (Errand& errand : errands_) {
    if (errand.worker == peer && message.kind == FarmMessage::kLeaving) errand.worker.clear();
    if (errand.ticket != message.ticket) continue;
    errand.confirmed = now;
    if (message.kind == FarmMessage::kReply) errand.reply = std::exchange(message.body, {});
  }
  if (message.kind == FarmMessage::kReply) replied_.notify_all();
}

void Dispatcher::run(const std::stop_token& stop) {
  while (!stop.stop_requested()) {
    net::Socket::wait(std::array{&socket_}, 10ms);
    const std::scoped_lock lock(mutex_);
    while (const std::optional<net::Socket::Message> message = socket_.receive())
      hear(message->peer, FarmMessage::decode(message->body));
    const Seconds now = real_clock().now();
    std::erase_if(hands_, [&](const auto& hand) { return now - hand.second.heard > kWorkerSilence; });
    for (const auto& [peer, hand] : hands_) {
      const auto is_its = [&](const Errand& errand) { return errand.worker == peer && !errand.reply; };
      const auto next = std::ranges::find_if(
          errands_, [&](const Errand& errand) { return errand.step == hand.step && errand.worker.empty(); });
      if (next == errands_.end() || std::ranges::any_of(errands_, is_its)) continue;
      if (!socket_.send(FarmMessage{FarmMessage::kErrand, next->ticket, next->bytes}.encode(), peer)) continue;
      next->worker = peer;
      next->confirmed = now;
    }
  }
}

}  // namespace saccade::cluster
