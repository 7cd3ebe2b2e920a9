#include "saccade/cli/options.h"

#include <format>

#include "saccade/base/text.h"
#include "saccade/cli/console.h"
#include "saccade/cli/inputs.h"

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

CLI::Validator share_from(double least) {
  const auto convert = [=](std::string& text) {
    const std::optional<double> share = to_share(text);
    if (share < least) return std::format("{} is not a number from {} to 1, or such a percentage", quote(text), least);
    text = std::format("{}", *share);
    return std::string();
  };
  return {convert, ""};
}

CLI::Validator frame_rate_up_to(double most) {
  const auto convert = [=](std::string& text) {
    std::string typed = lower(trim(text));
    if (typed.ends_with("fps")) typed.resize(typed.size() - 3);
    const std::vector<std::string_view> parts = split(typed, "/");
    const double frames = to_number(parts.front()).value_or(0);
    const double seconds = parts.size() == 1 ? 1 : to_number(parts.back()).value_or(0);
    if (parts.size() > 2 || seconds <= 0 || frames / seconds < 0.01 || frames / seconds > most)
      return std::format("{} is not a number from 0.01 to {}, or a ratio such as 30000/1001", quote(text), most);
    text = std::format("{}", frames / seconds);
    return std::string();
  };
  return {convert, ""};
}

CLI::App& add_command(CLI::App& parent, const char* name, const char* purpose, const char* examples, bool& json) {
  CLI::App& command = *parent.add_subcommand(name, purpose);
  command.footer(std::string("Examples:\n") + examples);
  command.add_flag("--json", json, "Print the result as one JSON object");
  return command;
}

void add_threads(CLI::App& command, InputArguments& input) {
  command.add_option("--threads", input.threads, "How many threads to use in all [half the CPUs]")
      ->type_name("N")
      ->check(between(1, 1024))
      ->group("Speed");
}

void add_all_threads(CLI::App& command, InputArguments& input) {
  add_threads(command, input);
  command.get_option("--threads")->description("How many threads to use in all [one for each core]");
}

void add_fingerprint(CLI::App& command, InputArguments& input) {
  adder(command)("Cameras", "--fingerprint", input.fingerprints, "SHA256",
                 "For https or rtsps, trust only the certificate with this fingerprint; may be repeated")
      ->delimiter(',');
}

void add_input(CLI::App& command, InputArguments& input) {
  command.add_option("VIDEO", input.video, "A video, an image, a URL or a V4L2 device")->required()->type_name("");
  command
      .add_option("--fps", input.fps,
                  "The frame rate of a stream that states none, or the rate to request from a V4L2 camera")
      ->type_name("RATE")
      ->transform(frame_rate_up_to(999));
  command.add_option("--hwaccel", input.hwaccel, "Decode in hardware: auto, vaapi, cuda, ...")
      ->type_name("KIND")
      ->group("Speed");
  add_threads(command, input);
  add_fingerprint(command, input);
  const auto add = adder(command);
  add("Cameras", "--capture-format", input.capture_format, "FORMAT",
      "A V4L2 camera's pixel format: mjpeg, yuyv422, ...");
  add("Cameras", "--capture-size", input.capture_size, "WxH", "A V4L2 camera's frame size, such as 1280x720");
}

void add_runtime_options(CLI::App& command, ModelArguments& models) {
  const auto add = adder(command);
  add("Speed", "--runtime", models.runtime, "", "The inference runtime [auto: the first that can run the model]")
      ->transform(one_of({"auto", "native", "openvino", "onnxruntime", "cuda"}));
  add("Speed", "--precision", models.precision, "", "auto computes in 8 or 16 bits where that is faster [auto]")
      ->transform(one_of({"auto", "f32"}));
}

CLI::Validator one_of(const std::vector<std::string>& names) { return CLI::IsMember(names, CLI::ignore_case); }

std::vector<std::string> choices_of(const CLI::Option& option) {
  const std::string type = option.get_type_name();
  if (!type.starts_with(":{")) return {};
  const std::vector<std::string_view> names = split(std::string_view(type).substr(2, type.size() - 3), ",");
  return {names.begin(), names.end()};
}

void run_traced(CLI::App& command, std::function<void()> action) {
  const auto file = std::make_shared<std::string>();
  adder(command)("Speed", "--perfetto", *file, "FILE.json", "Write a timing trace, to open at ui.perfetto.dev");
  command.callback([file, action = std::move(action)] { traced(*file, action); });
}

}  // namespace saccade::cli
