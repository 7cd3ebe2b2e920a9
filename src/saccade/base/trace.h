#pragma once

#include <atomic>
#include <mutex>
#include <string_view>

#include "saccade/base/files.h"
#include "saccade/base/time.h"

namespace saccade {

/// While one exists, every Slice of the process is noted in it, in the Trace Event Format that
/// Perfetto and Chrome open. It must outlive them.
class Trace {
 public:
  static constexpr int64_t kMostSlices = 2'000'000;  ///< About 200 MB, which a browser can still load.

  explicit Trace(const Path& file);
  Trace(const Trace&) = delete;
  Trace& operator=(const Trace&) = delete;
  ~Trace() { current_ = nullptr; }

  /// False if it was cut off at kMostSlices.
  bool finish();

  /// Notes its own lifetime, on its thread's track. The names must outlive it.
  class Slice {
   public:
    Slice(std::string_view graph, std::string_view step, Seconds forecast = {});
    Slice(const Slice&) = delete;
    Slice& operator=(const Slice&) = delete;
    ~Slice();

   private:
    Trace* trace_;
    std::string_view graph_, step_;
    Seconds forecast_, start_{};
  };

 private:
  static inline std::atomic<Trace*> current_ = nullptr;

  AtomicFile file_;
  Seconds origin_;
  std::mutex mutex_;
  int64_t slices_ = 0;
  std::exception_ptr failure_;
};

}  // namespace saccade
