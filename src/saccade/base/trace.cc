#include "saccade/base/trace.h"

#include <unistd.h>

#include <format>
#include <nlohmann/json.hpp>

#include "saccade/base/clock.h"
#include "saccade/base/printable.h"

namespace saccade {
namespace {

std::string json_string(std::string_view text) { return nlohmann::json(escape_bad_utf8(text)).dump(); }

}  // namespace

Trace::Trace(const Path& file) : file_(file), origin_(real_clock().now()) {
  file_.write(R"({"traceEvents":[{"name":"process_name","ph":"M","pid":1,"args":{"name":"saccade"}})");
  current_ = this;
}

bool Trace::finish() {
  const std::scoped_lock lock(mutex_);
  if (failure_) std::rethrow_exception(failure_);
  file_.write("]}\n");
  file_.commit();
  return slices_ <= kMostSlices;
}

Trace::Slice::Slice(std::string_view graph, std::string_view step, Seconds forecast)
    : trace_(current_), graph_(graph), step_(step), forecast_(forecast) {
  if (trace_ != nullptr) start_ = real_clock().now();
}

Trace::Slice::~Slice() {
  if (trace_ == nullptr) return;
  // Whole microseconds, so that rounding cannot make a slice outlast the one around it.
  const auto stamp = [&](Seconds time) { return std::llround((time - trace_->origin_) / 1us); };
  const int64_t end = stamp(real_clock().now());
  thread_local const int thread = gettid();
  const std::scoped_lock lock(trace_->mutex_);
  if (trace_->failure_ || ++trace_->slices_ > kMostSlices) return;
  try {
    trace_->file_.write(
        std::format(",\n{{\"name\":{},\"cat\":{},\"ph\":\"X\",\"pid\":1,\"tid\":{},\"ts\":{},\"dur\":{}{}}}",
                    json_string(step_), json_string(graph_), thread, stamp(start_), end - stamp(start_),
                    forecast_ > 0s ? std::format(",\"args\":{{\"forecast_us\":{:.0f}}}", forecast_ / 1us) : ""));
  } catch (...) {
    trace_->failure_ = std::current_exception();
  }
}

}  // namespace saccade
