#include "saccade/cli/program.h"

#include <iostream>

#include "saccade/base/error.h"
#include "saccade/cli/console.h"
#include "saccade/cli/options.h"
#include "saccade/cli/outputs.h"
#include "saccade/version.h"

namespace saccade::cli {
namespace {

constexpr int kRunTimeError = 1;
constexpr int kWrongUsage = 2;

int fail(const char* message, int status) {
  say(std::format("saccade: {}", message));
  return status;
}

}  // namespace

void set_up_program(CLI::App& app) {
  app.set_version_flag("--version", "saccade " + std::string(version()));
  app.require_subcommand(0, 1);
  app.formatter(help_format());
  app.group("Commands");  // which its commands inherit
}

int parse_and_run(CLI::App& app, int argc, char** argv) try {
  std::vector<const char*> words(argv, argv + argc);
  if (argc > 1 && words[1] == std::string_view("help")) {
    words.erase(words.begin() + 1);
    words.push_back("--help");
  }
  note_wildcards(words);
  try {
    app.parse(argc, words.data());
  } catch (const CLI::Success& shown) {
    return app.exit(shown);
  } catch (const CLI::ParseError& error) {
    return fail(explain(error, app).c_str(), kWrongUsage);
  }
  if (!app.get_subcommands().empty()) return 0;
  std::cerr << app.help();
  return kWrongUsage;
} catch (const UsageError& error) {
  return fail(error.what(), kWrongUsage);
} catch (const std::exception& error) {
  return fail(error.what(), kRunTimeError);
}

int run_count_only(int argc, char** argv) {
  CLI::App app("This small build of Saccade only counts. './dev build' makes the whole program.", "saccade-count");
  set_up_program(app);
  bool json = false;
  CountArguments arguments;
  add_count(app, arguments, json);
  return parse_and_run(app, argc, argv);
}

}  // namespace saccade::cli
