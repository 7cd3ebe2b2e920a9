#pragma once

#include "saccade/library/pipeline/item.h"

// Steps that run in other processes. Frames are too large to send, so a worker decodes those that its step needs.
namespace saccade::pipeline {

class Runner;

/// Workers, each of which serves one step. For any thread.
class RemoteWorkers {
 public:
  virtual ~RemoteWorkers() = default;
  /// The allocator has given the step this many workers' time.
  virtual void allot(const PlanStep& step, double workers) = 0;
  /// How many of its workers are there.
  virtual int capacity(const PlanStep& step) = 0;
  /// Waits for a worker's run_task(). Throws operators::Unavailable if no worker comes.
  virtual std::string call(const PlanStep& step, const std::string& task) = 0;
};

/// All that a worker must know to run one step on one file, which it must find under the same path.
std::string encode_task(const Plan& plan, const Item& item, size_t step, const Path& file);
/// Whatever goes wrong is told in the reply.
std::string run_task(const std::string& task, Runner& runner);
/// Throws what the worker's operator threw.
operators::Value value_in_reply(const std::string& reply, operators::Type type);

}  // namespace saccade::pipeline
