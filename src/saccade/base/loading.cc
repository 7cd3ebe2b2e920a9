#include "saccade/base/loading.h"

#include <unistd.h>

#include <fstream>
#include <utility>

#include "saccade/base/clock.h"

namespace saccade {
namespace {

thread_local Loading::Cost loaded_here;
thread_local int loading_depth = 0;

Loading::Cost time_and_memory() {
  int64_t mapped_pages = 0, resident_pages = 0;
  std::ifstream("/proc/self/statm") >> mapped_pages >> resident_pages;
  return {real_clock().now(), resident_pages * sysconf(_SC_PAGESIZE)};
}

}  // namespace

Loading::Loading() : start_(time_and_memory()) { ++loading_depth; }

Loading::~Loading() {
  if (--loading_depth > 0) return;
  const Cost end = time_and_memory();
  loaded_here = {loaded_here.time + end.time - start_.time, loaded_here.bytes + end.bytes - start_.bytes};
}

Loading::Cost Loading::take() { return std::exchange(loaded_here, {}); }

}  // namespace saccade
