#pragma once

namespace saccade {

/// How many threads each part may keep busy, FFmpeg's and the runtimes' own pools included.
struct ThreadBudget {
  int decoding = 1;
  int inference = 1;
  /// Whether decoding runs beside the other steps, rather than in turn with them.
  bool pipelined = false;

  static ThreadBudget split(int threads);
  /// For steps that take turns, each of which may use every thread.
  static ThreadBudget in_turn(int threads);
};

// These follow the process's affinity, and are never more than its container's CPU limit, rounded up.

/// Those that this process may run on.
int usable_cpus();

/// The same, counting once those that share a core.
int usable_cores();

/// Half of the CPUs. Most are pairs that share a core, and a pair kept busy burns a
/// third more CPU time on the same work.
int default_threads();

}  // namespace saccade
