#include "saccade/fleet/cluster/dispatcher.h"

#include <future>

#include "saccade/base/error.h"

namespace saccade::cluster {

Dispatcher::Dispatcher(const net::Address& listen, const std::string& key, Context context)
    : context_(std::move(context)),
      mesh_(key),
      socket_(mesh_, listen, fleet::kLargestTaskMessage),
      thread_([this](const std::stop_token& stop) { run(stop); }) {}

int Dispatcher::count_workers(const std::string& step) const {
  return std::ranges::count_if(workers_.members, [&](const auto& entry) { return entry.second.status.step == step; });
}

int Dispatcher::workers_for(const std::string& step) {
  const std::scoped_lock lock(mutex_);
  return count_workers(step);
}

bool Dispatcher::has_tasks(const std::string& step) {
  const std::scoped_lock lock(mutex_);
  return std::ranges::count(tasks_, step, &Task::step) > 0;
}

std::optional<std::string> Dispatcher::call(const std::string& step, const std::string& payload, Seconds timeout) {
  std::unique_lock lock(mutex_);
  const auto task = tasks_.insert(tasks_.end(), {++last_number_, step, payload});
  bool died = false;
  for (Seconds had_worker = context_.clock->now(); !task->reply && !died && !context_.stopped();) {
    replied_.wait_for(lock, fleet::kHeartbeatPeriod);
    const Seconds now = context_.clock->now();
    died = !task->reply && !task->worker.empty() && now - task->confirmed > kWorkerTimeout;
    if (count_workers(step) > 0) had_worker = now;
    if (now - had_worker > timeout) break;
  }
  std::optional<std::string> reply = std::move(task->reply);
  tasks_.erase(task);
  if (died) throw Error("its worker died");
  return reply;
}

fleet::Message Dispatcher::answer(const std::string& peer, fleet::Message message) {
  using enum fleet::Message::Kind;
  const std::scoped_lock lock(mutex_);
  const Seconds now = context_.clock->now();
  workers_.members[peer] = {now, {message.subject, message.kind == kHeartbeat && message.number != 0}};
  if (message.kind == kGoodbye) workers_.members.erase(peer);
  for (Task& task : tasks_) {
    if (task.reply) continue;
    if (message.kind == kGoodbye && task.worker == peer) task.worker.clear();
    if (task.number != message.number) continue;
    task.confirmed = now;
    if (message.kind == kReply) task.reply = std::exchange(message.payload, {});
  }
  if (message.kind == kReply) replied_.notify_all();
  return {kAck};
}

void Dispatcher::assign_tasks() {
  const std::scoped_lock lock(mutex_);
  const Seconds now = context_.clock->now();
  workers_.expire(now);
  for (const auto& [peer, worker] : workers_.members) {
    const auto is_its = [&](const Task& task) { return task.worker == peer && !task.reply; };
    const auto next = std::ranges::find_if(
        tasks_, [&](const Task& task) { return task.step == worker.status.step && task.worker.empty(); });
    if (next == tasks_.end() || worker.status.busy || std::ranges::any_of(tasks_, is_its)) continue;
    if (!socket_.send(peer, {fleet::Message::Kind::kAssignment, "", next->number, next->payload})) continue;
    next->worker = peer;
    next->confirmed = now;
  }
}

void Dispatcher::run(const std::stop_token& stop) {
  constexpr Seconds kPollPeriod = 10ms;  // the longest that a new task waits for an idle worker
  while (!stop.stop_requested()) {
    socket_.serve(kPollPeriod, std::bind_front(&Dispatcher::answer, this));
    assign_tasks();
  }
}

int run_task_worker(const net::Address& coordinator, const std::string& key, const std::string& signature,
                    const std::function<std::string(const std::string&)>& run, const Context& context,
                    const fleet::Log& log) {
  using enum fleet::Message::Kind;
  std::future<std::string> reply;  // outlives the socket, so that the goodbye does not wait for it
  net::Mesh mesh(key);
  fleet::WorkerSocket socket(mesh, coordinator, fleet::kLargestTaskMessage, *context.clock, log);
  int64_t task = 0;
  int finished = 0;
  while (!context.stopped()) {
    if (socket.until_heartbeat() <= 0s) socket.send_heartbeat({kHeartbeat, signature, task});
    if (!reply.valid()) {
      net::Socket::wait(std::array{socket.socket()}, socket.until_heartbeat());
    } else if (reply.wait_for(socket.until_heartbeat()) == std::future_status::ready) {
      if (context.stopped()) break;  // the result may be incomplete
      socket.send({kReply, signature, std::exchange(task, 0), reply.get()});
      ++finished;
    }
    while (std::optional<fleet::Message> message = socket.receive()) {
      if (message->kind != kAssignment || reply.valid()) continue;
      task = message->number;
      reply = std::async(std::launch::async, run, std::move(message->payload));
    }
  }
  return finished;
}

}  // namespace saccade::cluster
