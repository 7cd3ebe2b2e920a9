#include "saccade/api/controlled_work.h"

#include <cmath>

#include "saccade/base/thread_budget.h"

namespace saccade {

Cancellation::Cancellation() : flag_(std::make_shared<StopFlag>()) {}

void Cancellation::cancel() const noexcept { flag_->request(); }

bool Cancellation::cancelled() const noexcept { return flag_->requested(); }

ControlledWork::ControlledWork(const Control& control) {
  constexpr int kMostThreads = 1024;
  if (control.threads < 0 || control.threads > kMostThreads)
    throw InvalidArgument(std::format("the threads, {}, are not from 0 to {}", control.threads, kMostThreads));
  context_.threads = control.threads > 0 ? control.threads : usable_cores();
  context_.stop = control.cancellation.flag_.get();
  if (!control.on_progress) return;
  context_.on_progress = [this, &control](const Progress& progress) {
    const std::scoped_lock lock(reporting_);
    if (callers_failure_) return;
    ProgressReport report{std::string(progress.stage), std::nullopt, progress.detail};
    if (progress.share && std::isfinite(*progress.share)) report.share = std::clamp(*progress.share, 0.0, 1.0);
    try {
      control.on_progress(report);
    } catch (...) {
      callers_failure_ = std::current_exception();
      control.cancellation.cancel();
    }
  };
}

void ControlledWork::rethrow_callers_failure() const {
  if (callers_failure_) std::rethrow_exception(callers_failure_);
}

}  // namespace saccade
