#include <CLI/CLI.hpp>
#include <iostream>

#include "saccade/base/error.h"
#include "saccade/base/text.h"
#include "saccade/cli/commands.h"
#include "saccade/models/catalogue.h"
#include "saccade/version.h"

namespace saccade::cli {
namespace {

constexpr int kRunTimeError = 1;
constexpr int kWrongUsage = 2;

/// Unlike CLI::Range, refuses "nan".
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

void add_input(CLI::App& command, InputArguments& input) {
  command.add_option("VIDEO", input.video, "A video, an image, a URL or a V4L2 device")->required()->type_name("");
  command.add_option("--fps", input.fps, "The frame rate of a raw stream that states none, or to ask of a camera")
      ->type_name("RATE")
      ->check(between(0.01, 999));
  command.add_option("--hwaccel", input.hwaccel, "Decode in hardware: auto, vaapi, cuda, ...")
      ->type_name("KIND")
      ->group("Speed");
  command.add_option("--threads", input.threads, "Threads to keep busy in all [half the CPUs]")
      ->type_name("N")
      ->check(between(1, 1024))
      ->group("Speed");
}

void add_site(CLI::App& command, analytics::SiteText& site) {
  constexpr const char* kGroup = "Where (x and y run from 0 to 1, from the top left)";
  command.add_option("--line", site.lines, "A line to count at; may be repeated. Drawn left to right, forward is down")
      ->type_name("[NAME=]X1,Y1,X2,Y2")
      ->allow_extra_args(false)
      ->group(kGroup);
  command.add_option("--zone", site.zones, "A polygon for occupancy and dwell time; may be repeated")
      ->type_name("[NAME=]X,Y,X,Y,X,Y")
      ->allow_extra_args(false)
      ->group(kGroup);
  CLI::Option* ground =
      command.add_option("--ground", site.ground, "For speeds: the corners of a rectangle on the ground, in order")
          ->type_name("X1,Y1,...,X4,Y4")
          ->group(kGroup);
  CLI::Option* size =
      command.add_option("--ground-size", site.ground_size, "Its sides 1-2 and 2-3 in metres, or as 24x100ft")
          ->type_name("AxB")
          ->group(kGroup);
  ground->needs(size);
  size->needs(ground);
}

void add_count(CLI::App& app, CountArguments& arguments, bool& json) {
  CLI::App& command = add_command(app, "count", "Count what crosses lines, stays in zones or just moves",
                                  "  saccade count road.mp4 --line 0,0.75,1,0.75 --classes vehicle\n"
                                  "  saccade count shop.mp4 --line door=0.5,1,0.5,0 --annotate seen.mp4",
                                  json);
  add_site(command, arguments.site);
  const auto add = [&](const char* group, const char* name, auto& value, const char* type, const char* help) {
    return command.add_option(name, value, help)->type_name(type)->group(group);
  };
  add("What", "--classes", arguments.classes, "A,B",
      "The model's class names, vehicle, all, or unknown for undetected motion [person,bicycle,vehicle]")
      ->delimiter(',')
      ->allow_extra_args(false);
  add("What", "--speed-limit", arguments.site.speed_limit, "SPEED", "List speeders: 50 (km/h) or 30mph")
      ->needs("--ground");
  add("What", "--interval", arguments.interval, "TIME", "Give totals for each 30s, 15m, 1h, ... [15m]");
  add("What", "--start-time", arguments.start_time, "DATE",
      "When the recording began, such as '2026-05-12 07:30' in local time");
  add("Files to write", "--annotate", arguments.annotate, "FILE.mp4", "The video with boxes and running counts");
  add("Files to write", "--events", arguments.events, "FILE", "Every event, as .csv or .jsonl");
  add("Files to write", "--survey", arguments.survey, "FILE.csv",
      "Crossings and turning movements by class, per 15 minutes");
  add("Files to write", "--mot", arguments.mot, "FILE.txt", "Tracks in MOTChallenge format");
  arguments.model = models::kDefaultDetector;
  add("Detector", "--model", arguments.model, "NAME", "From 'saccade models list', or your own manifest [yolox-nano]");
  add("Detector", "--fixed", arguments.fixed, "360p@5",
      "Resolution and frames a second [240p@5 for vehicles, else 360p@5]");
  add("Detector", "--confidence", arguments.confidence, "SCORE", "The least score that starts a track [the model's]")
      ->check(between(0.01, 1));
  add("Speed", "--runtime", arguments.runtime, "", "What runs the model")
      ->transform(CLI::IsMember({"auto", "native", "openvino", "onnxruntime", "cuda"}, CLI::ignore_case));
  add("Speed", "--precision", arguments.precision, "", "auto takes bf16 where the CPU has it")
      ->transform(CLI::IsMember({"auto", "f32"}, CLI::ignore_case));
  add_input(command, arguments.input);
  command.callback([&] { count(arguments, json); });
}

void add_preview(CLI::App& app, PreviewArguments& arguments, bool& json) {
  CLI::App& command = add_command(app, "preview", "Save a frame under a coordinate grid, for placing lines",
                                  "  saccade preview road.mp4 --line 0,0.75,1,0.75 --at 10 -o grid.png", json);
  command.add_option("-o,--output", arguments.output, "A .png or .jpg [preview.png]")->type_name("FILE");
  command.add_option("--at", arguments.at, "Which moment, such as 90 or 1:30 [0]")->type_name("TIME");
  add_site(command, arguments.site);
  add_input(command, arguments.input);
  command.callback([&] { preview(arguments, json); });
}

void add_track(CLI::App& app, TrackArguments& arguments, bool& json) {
  CLI::App& command = add_command(app, "track", "Link MOTChallenge detections into tracks",
                                  "  saccade track det.txt --fps 25 --size 640x480 --mot tracks.txt", json);
  command.add_option("DETECTIONS", arguments.detections, "Rows of frame, id, left, top, width, height, score")
      ->required()
      ->type_name("");
  command.add_option("--fps", arguments.fps, "The video's frame rate")
      ->required()
      ->type_name("RATE")
      ->check(between(0.01, 1000));
  command.add_option("--size", arguments.size, "The video's size in pixels")->required()->type_name("WxH");
  command
      .add_option("--confidence", arguments.confidence, "The least score that starts a track [chosen from the scores]")
      ->type_name("SCORE")
      ->check(between(-1e6, 1e6));
  command.add_option("--mot", arguments.mot, "Write the tracks here")->type_name("FILE.txt");
  command.callback([&] { track(arguments, json); });
}

void add_models(CLI::App& app, std::vector<std::string>& names, bool& json) {
  CLI::App& models = *app.add_subcommand("models", "List or download detectors")->require_subcommand(1);
  models.footer("Examples:\n  saccade models list\n  saccade models pull yolox-s");
  add_command(models, "list", "Show the known detectors", "  saccade models list", json).callback([&] {
    list_models(json);
  });
  CLI::App& pull =
      add_command(models, "pull", "Download detectors into the cache", "  saccade models pull yolox-s", json);
  pull.add_option("NAME", names, "From 'saccade models list' [yolox-nano]")->type_name("");
  pull.callback([&] { pull_models(names, json); });
}

int fail(const char* message, int status) {
  std::cerr << "saccade: " << message << '\n';
  return status;
}

}  // namespace

int run(int argc, char** argv) try {
  CLI::App app("Saccade counts and tracks in video, spending computation only where it changes the answer.", "saccade");
  app.set_version_flag("--version", "saccade " + std::string(version()));
  app.require_subcommand(0, 1);
  app.footer("Each command has its own --help, with examples.");
  app.get_formatter()->column_width(32);
  app.get_formatter()->right_column_width(68);
  app.get_formatter()->enable_footer_formatting(false);

  bool json = false;
  CountArguments count_arguments;
  PreviewArguments preview_arguments;
  InputArguments probe_arguments;
  TrackArguments track_arguments;
  std::vector<std::string> model_names;
  add_count(app, count_arguments, json);
  add_preview(app, preview_arguments, json);
  CLI::App& probe_command = add_command(app, "probe", "Read a video through and report its size, length and damage",
                                        "  saccade probe road.mp4", json);
  add_input(probe_command, probe_arguments);
  probe_command.callback([&] { probe(probe_arguments, json); });
  add_track(app, track_arguments, json);
  add_models(app, model_names, json);

  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& shown) {
    return app.exit(shown);
  } catch (const CLI::ParseError& error) {
    return fail((without_secrets(error.what()) + "; see --help").c_str(), kWrongUsage);
  }
  if (!app.get_subcommands().empty()) return 0;
  std::cerr << app.help();
  return kWrongUsage;
} catch (const UsageError& error) {
  return fail(error.what(), kWrongUsage);
} catch (const std::exception& error) {
  return fail(error.what(), kRunTimeError);
}

}  // namespace saccade::cli
