#pragma once

#include "saccade/base/store/database.h"
#include "saccade/fleet/request.h"

namespace saccade::fleet {

/// The requests that have been accepted, on disk. Their times are Unix times. Results are not kept.
class Ledger {
 public:
  static constexpr int64_t kEndedKept = 100;  ///< For each tenant.

  explicit Ledger(const Path& file);

  /// A number that no earlier call has given.
  int64_t begin_run();
  /// Gives its id, once it would survive a power cut.
  int64_t add(const Request& request);
  void update(const Request& request);
  void flush() { database_.flush(); }
  /// By id. Those that are not over come back as queued.
  std::vector<Request> all();

 private:
  store::Database database_;
};

}  // namespace saccade::fleet
