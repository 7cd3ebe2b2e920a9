#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>

namespace saccade {

/// The call itself is wrong, whatever any file holds. Every other failure is a plain std::runtime_error.
class InvalidArgument : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// The work was cancelled before it had anything to give.
class Cancelled : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

class StopFlag;

/// Ends work early, even in a read that blocks. Its copies are all one switch, which cannot be reset.
class Cancellation {
 public:
  Cancellation();
  // It is never moved from, so that every copy stays usable.
  Cancellation(const Cancellation&) = default;
  Cancellation& operator=(const Cancellation&) = default;

  /// From any thread, or a signal handler.
  void cancel() const noexcept;
  [[nodiscard]] bool cancelled() const noexcept;

 private:
  friend class ControlledWork;
  std::shared_ptr<StopFlag> flag_;
};

struct ProgressReport {
  std::string stage;            ///< Such as "Counting".
  std::optional<double> share;  ///< Of this stage, from 0 to 1, where its end is known.
  std::string detail;           ///< Such as "1:05" or "12 of 40".
};

/// What every call that blocks is given.
struct Control {
  int threads = 0;  ///< 0: one for each core.
  Cancellation cancellation;
  /// Called often, on any of the work's threads, but never twice at once. If it throws, that cancels the work, and the
  /// call throws the same.
  std::function<void(const ProgressReport&)> on_progress;
};

}  // namespace saccade
