#include "saccade/cli/program.h"

int main(int argc, char** argv) { return saccade::cli::run_count_only(argc, argv); }
