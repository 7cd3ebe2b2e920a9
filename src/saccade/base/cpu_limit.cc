#include "saccade/base/cpu_limit.h"

#include <algorithm>
#include <cmath>
#include <fstream>

#include "saccade/base/files.h"
#include "saccade/base/text.h"

namespace saccade {
namespace {

bool lists_cpu(std::string_view controllers) { return std::ranges::count(split(controllers, ","), "cpu") > 0; }

/// No limit is written as "max" in version 2, and as -1 in version 1.
std::optional<double> quota_in(const Path& group, bool unified) {
  double quota = 0, period = 0;
  if (unified) {
    std::ifstream(group / "cpu.max") >> quota >> period;
  } else {
    std::ifstream(group / "cpu.cfs_quota_us") >> quota;
    std::ifstream(group / "cpu.cfs_period_us") >> period;
  }
  return quota > 0 && period > 0 ? std::optional(quota / period) : std::nullopt;
}

/// Lines are "ID:CONTROLLERS:PATH", and version 2's has no controllers.
Path own_group(const Path& root, bool unified) {
  std::ifstream groups(root / "proc/self/cgroup");
  for (std::string id, controllers, path;
       std::getline(groups, id, ':') && std::getline(groups, controllers, ':') && std::getline(groups, path);) {
    if (unified ? controllers.empty() : lists_cpu(controllers)) return path;
  }
  return {};
}

}  // namespace

// A mount's line is "ID PARENT DEVICE TOP PLACE OPTIONS... - TYPE SOURCE OPTIONS", where TOP is the group that it
// shows.
std::optional<double> cpu_limit(const Path& root) {
  std::optional<double> least;
  std::ifstream mounts(root / "proc/self/mountinfo");
  for (std::string line; std::getline(mounts, line);) {
    const std::vector<std::string_view> fields = split(line, " ");
    constexpr size_t kFewestFields = 10;
    if (fields.size() < kFewestFields) continue;
    const std::string_view type = fields[fields.size() - 3];
    const bool unified = type == "cgroup2";
    if (!unified && (type != "cgroup" || !lists_cpu(fields.back()))) continue;
    // A group is bound by the limits of those above it too.
    Path group = root / Path(fields[4]).relative_path();
    const auto heed = [&] {
      if (const std::optional<double> quota = quota_in(group, unified))
        least = std::min(*quota, least.value_or(*quota));
    };
    heed();
    for (const Path& step : own_group(root, unified).lexically_relative(fields[3])) {
      if (step == "..") break;
      group /= step;
      heed();
    }
  }
  return least;
}

int within_cpu_limit(int threads) {
  return static_cast<int>(std::min<double>(threads, std::ceil(cpu_limit().value_or(threads))));
}

}  // namespace saccade
