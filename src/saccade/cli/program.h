#pragma once

// Each parses the command line, runs its command, and gives the exit status.
namespace saccade::cli {

int run(int argc, char** argv);
/// Knows only the command "count".
int run_count_only(int argc, char** argv);

}  // namespace saccade::cli
