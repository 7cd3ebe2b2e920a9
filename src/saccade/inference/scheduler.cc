#include "saccade/inference/scheduler.h"

#include <algorithm>

namespace saccade::inference {

TaskId Scheduler::submit(StreamId stream, const std::string& queue, Seconds arrival) {
  Stream& own = streams_[stream];
  // So that the oldest of all tasks is always a critical one, and its queue's priority grows until it is served.
  if (!own.waiting.empty()) arrival = std::max(arrival, own.waiting.rbegin()->second);
  const TaskId id = next_id_++;
  own.waiting[id] = arrival;
  own.unreturned[id] = false;
  std::deque<Task>& tasks = queues_[queue].tasks;
  tasks.insert(std::ranges::upper_bound(tasks, arrival, {}, &Task::arrival), {id, stream, arrival});
  return id;
}

double Scheduler::priority(const Queue& queue, Seconds now, Seconds oldest) const {
  constexpr Seconds kLeastWait = 0.1ms;
  const Seconds wait = std::max<Seconds>(now - queue.tasks.front().arrival, 0s) + kLeastWait;
  const size_t size = queue.batch_size();
  if (policy_ == SchedulingPolicy::kFirstCome) return wait.count();
  if (policy_ == SchedulingPolicy::kShortestJob) return 1s / queue.cost.expected(size);
  // Left alone, Eq. 14 lets a task of four times the cost wait four times as long, which under a backlog is seconds.
  constexpr Seconds kMostOvertaking = 50ms;
  if (queue.tasks.front().arrival - oldest > kMostOvertaking) return 0;
  const auto critical = std::count_if(queue.tasks.begin(), queue.tasks.begin() + size, [&](const Task& task) {
    return streams_.at(task.stream).waiting.begin()->first == task.id;
  });
  return critical * wait / queue.cost.expected(size);
}

std::optional<Scheduler::Batch> Scheduler::next(Seconds now) {
  std::pair<const std::string, Queue>* best = nullptr;
  Seconds oldest = Seconds::max();
  for (const auto& [name, queue] : queues_) {
    if (!queue.tasks.empty()) oldest = std::min(oldest, queue.tasks.front().arrival);
  }
  double highest = -1;
  for (auto& entry : queues_) {
    if (entry.second.tasks.empty()) continue;
    if (const double own = priority(entry.second, now, oldest); own > highest) {
      highest = own;
      best = &entry;
    }
  }
  if (best == nullptr) return std::nullopt;
  std::deque<Task>& tasks = best->second.tasks;
  const auto end = tasks.begin() + best->second.batch_size();
  Batch batch{best->first, {tasks.begin(), end}};
  tasks.erase(tasks.begin(), end);
  for (const Task& task : batch.tasks) streams_.at(task.stream).waiting.erase(task.id);
  return batch;
}

std::vector<TaskId> Scheduler::finish(const Batch& batch, Seconds took) {
  queues_.at(batch.queue).cost.observe(batch.tasks.size(), took);
  std::vector<TaskId> due;
  for (const Task& task : batch.tasks) {
    std::map<TaskId, bool>& unreturned = streams_.at(task.stream).unreturned;
    unreturned.at(task.id) = true;
    for (; !unreturned.empty() && unreturned.begin()->second; unreturned.erase(unreturned.begin()))
      due.push_back(unreturned.begin()->first);
    if (unreturned.empty()) streams_.erase(task.stream);
  }
  return due;
}

}  // namespace saccade::inference
