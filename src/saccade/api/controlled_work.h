#pragma once

#include <mutex>

#include "saccade/base/context.h"
#include "saccade/base/error.h"
#include "saccade/control.h"

namespace saccade {

/// Does the work, and throws its UsageErrors as the public InvalidArgument.
auto with_public_errors(const auto& work) try { return work(); } catch (const UsageError& error) {
  throw InvalidArgument(error.what());
}

/// One call that blocks, under a caller's Control.
class ControlledWork {
 public:
  /// Gives `work(context)`. What fails after a cancellation throws Cancelled.
  static auto run(const Control& control, const auto& work) {
    ControlledWork controlled(control);
    try {
      controlled.context_.checkpoint({"Starting"});
      auto result = with_public_errors([&] { return work(controlled.context_); });
      controlled.rethrow_callers_failure();
      return result;
    } catch (const Error&) {
      controlled.rethrow_callers_failure();
      if (control.cancellation.cancelled()) throw Cancelled("cancelled");
      throw;
    }
  }

 private:
  explicit ControlledWork(const Control& control);
  void rethrow_callers_failure() const;

  Context context_;
  std::mutex reporting_;
  std::exception_ptr callers_failure_;
};

/// For work whose partial result is of no use.
inline void throw_if_stopped(const Context& context) {
  if (context.stopped()) throw Error("interrupted");
}

}  // namespace saccade
