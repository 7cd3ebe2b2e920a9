#pragma once

#include <filesystem>
#include <optional>

namespace saccade {

/// How many CPUs' worth of time this process's control groups allow, version 1 or 2, as a container's CPU limit or
/// systemd's CPUQuota sets it. Nothing if they set none. `root` holds `proc` and `sys`.
std::optional<double> cpu_limit(const std::filesystem::path& root = "/");

/// `threads`, or as many as that limit keeps busy, if those are fewer.
int within_cpu_limit(int threads);

}  // namespace saccade
