#include "saccade/cli/options.h"

#include <format>

#include "saccade/base/text.h"
#include "saccade/cli/console.h"

namespace saccade::cli {

CLI::Validator between(double least, double most) {
  const auto check = [=](const std::string& text) {
    const std::optional<double> value = to_number(text);
    return value && *value >= least && *value <= most
               ? ""
               : std::format("{} is not a number from {} to {}", quote(text), least, most);
  };
  return {check, ""};
}

CLI::App& add_command(CLI::App& parent, const char* name, const char* purpose, const char* examples, bool& json) {
  CLI::App& command = *parent.add_subcommand(name, purpose);
  command.footer(std::string("Examples:\n") + examples);
  command.add_flag("--json", json, "Print the result as one JSON object");
  return command;
}

void add_threads(CLI::App& command, InputArguments& input) {
  command.add_option("--threads", input.threads, "Threads to keep busy in all [half the CPUs]")
      ->type_name("N")
      ->check(between(1, 1024))
      ->group("Speed");
}

void add_all_threads(CLI::App& command, InputArguments& input) {
  add_threads(command, input);
  command.get_option("--threads")->description("Threads to keep busy in all [one for each core]");
}

void add_input(CLI::App& command, InputArguments& input) {
  command.add_option("VIDEO", input.video, "A video, an image, a URL or a V4L2 device")->required()->type_name("");
  command.add_option("--fps", input.fps, "The frame rate of a raw stream that states none, or to ask of a camera")
      ->type_name("RATE")
      ->check(between(0.01, 999));
  command.add_option("--hwaccel", input.hwaccel, "Decode in hardware: auto, vaapi, cuda, ...")
      ->type_name("KIND")
      ->group("Speed");
  add_threads(command, input);
}

CLI::Validator one_of(const std::vector<std::string>& names) { return CLI::IsMember(names, CLI::ignore_case); }

void run_traced(CLI::App& command, std::function<void()> action) {
  const auto file = std::make_shared<std::string>();
  adder(command)("Speed", "--perfetto", *file, "FILE.json", "Write a trace of every step, for ui.perfetto.dev");
  command.callback([file, action = std::move(action)] { traced(*file, action); });
}

}  // namespace saccade::cli
