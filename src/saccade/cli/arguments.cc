#include <CLI/CLI.hpp>
#include <iostream>

#include "saccade/base/error.h"
#include "saccade/base/text.h"
#include "saccade/cli/commands.h"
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

void add_threads(CLI::App& command, InputArguments& input) {
  command.add_option("--threads", input.threads, "Threads to keep busy in all [half the CPUs]")
      ->type_name("N")
      ->check(between(1, 1024))
      ->group("Speed");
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

constexpr const char* kFiles = "Files to write";
constexpr const char* kCloseness = "Resolution and frame rate";

/// Gives a function that adds an option with a value to `command`.
auto adder(CLI::App& command) {
  return [&command](const char* group, const char* name, auto& value, const char* type, const char* help) {
    return command.add_option(name, value, help)->type_name(type)->group(group)->allow_extra_args(false);
  };
}

void add_detector(CLI::App& command, ModelArguments& models) {
  const auto add = adder(command);
  add("Models", "--model", models.detector, "NAME",
      "The detector: from 'saccade models list', or your own manifest [yolox-nano]");
  add("Models", "--confidence", models.confidence, "SCORE", "The least score that starts a track [the model's]")
      ->check(between(0.01, 1));
  add("Speed", "--runtime", models.runtime, "", "What runs the model")
      ->transform(CLI::IsMember({"auto", "native", "openvino", "onnxruntime", "cuda"}, CLI::ignore_case));
  add("Speed", "--precision", models.precision, "", "auto takes bf16 where the CPU has it")
      ->transform(CLI::IsMember({"auto", "f32"}, CLI::ignore_case));
}

void add_pose_model(CLI::App& command, ModelArguments& models) {
  adder(command)("Models", "--pose-model", models.pose_model, "NAME",
                 "What reads each person's pose [movenet-lightning]");
}

void add_watch(CLI::App& command, WatchArguments& watch) {
  const auto add = adder(command);
  add(kFiles, "--annotate", watch.annotate, "FILE.mp4", "The video with the results drawn in");
  add(kFiles, "--report", watch.report, "FILE.html", "A page with the results, the choices and the work over time");
  add(kFiles, "--timeline", watch.timeline, "FILE.csv", "The choice and the work in each second");
  add(kFiles, "--mot", watch.mot, "FILE.txt", "Tracks in MOTChallenge format");
  const std::array adapting{
      add(kCloseness, "--adapt", watch.adapt, "",
          "Choose them each second from how things move, or by trying them all every 30 s [predict]")
          ->transform(CLI::IsMember({"predict", "profile"}, CLI::ignore_case)),
      add(kCloseness, "--accuracy", watch.accuracy, "SHARE",
          "What to aim for, from 0.5 to 1; more costs more [0.9; for poses 0.93]")
          ->check(between(0.5, 1)),
      add(kCloseness, "--grid", watch.grid, "SIDES@RATES", "What may be chosen [240p,360p,480p,720p@1,2,5,10,15,30]"),
      add(kCloseness, "--predictor", watch.predictor, "FILE.json", "One from 'saccade train' [the built-in one]")};
  CLI::Option* fixed = add(kCloseness, "--fixed", watch.fixed, "360p@5", "Keep to one resolution and rate");
  for (CLI::Option* option : adapting) fixed->excludes(option);
  add_detector(command, watch.models);
  add_input(command, watch.input);
}

void add_count(CLI::App& app, CountArguments& arguments, bool& json) {
  CLI::App& command = add_command(app, "count", "Count what crosses lines, stays in zones or just moves",
                                  "  saccade count road.mp4 --line 0,0.75,1,0.75 --classes vehicle\n"
                                  "  saccade count shop.mp4 --line door=0.5,1,0.5,0 --annotate seen.mp4\n"
                                  "  saccade count day/*.mp4 --line 0,0.75,1,0.75 --events {name}.csv",
                                  json);
  add_site(command, arguments.site);
  const auto add = adder(command);
  add("What", "--classes", arguments.watch.models.classes, "A,B",
      "The model's class names, vehicle, all, or unknown for undetected motion [person,bicycle,vehicle]")
      ->delimiter(',');
  add("What", "--speed-limit", arguments.site.speed_limit, "SPEED", "List speeders: 50 (km/h) or 30mph")
      ->needs("--ground");
  add("What", "--interval", arguments.interval, "TIME", "Give totals for each 30s, 15m, 1h, ... [15m]");
  add("What", "--start-time", arguments.start_time, "DATE",
      "When the recording began, such as '2026-05-12 07:30' in local time");
  add(kFiles, "--events", arguments.events, "FILE", "Every event, as .csv or .jsonl");
  add(kFiles, "--survey", arguments.survey, "FILE.csv", "Crossings and turning movements by class, per 15 minutes");
  add_watch(command, arguments.watch);
  command.add_option("MORE", arguments.more_videos, "More videos to count alike; put {name} in each output's name")
      ->type_name("");
  command
      .add_flag("--whole-frame", arguments.watch.whole_frame,
                "Look at all of the frame, not only around the lines and zones")
      ->group(kCloseness);
  command.callback([&] { count(arguments, json); });
}

void add_pose(CLI::App& app, PoseArguments& arguments, bool& json) {
  CLI::App& command = add_command(app, "pose", "Track people and read 17 keypoints of each",
                                  "  saccade pose dance.mp4 --keypoints poses.json --annotate seen.mp4", json);
  adder(command)(kFiles, "--keypoints", arguments.keypoints, "FILE.json",
                 "Each person's pose in every frame, in COCO's format");
  add_watch(command, arguments.watch);
  add_pose_model(command, arguments.watch.models);
  command.callback([&] { pose(arguments, json); });
}

void add_serve(CLI::App& app, ServeArguments& arguments, bool& json) {
  CLI::App& command = add_command(app, "serve", "Watch live cameras, with a web page, an API and MQTT",
                                  "  saccade serve\n  saccade serve cameras.yaml --check", json);
  command.add_option("SETTINGS", arguments.settings, "A YAML file [saccade.yaml, which need not exist]")->type_name("");
  command.add_flag("--check", arguments.check, "Only check the settings");
  const auto add = adder(command);
  add("Options", "--listen", arguments.listen, "HOST:PORT", "Beyond loopback it needs a token [127.0.0.1:8750]");
  add("Options", "--trace", arguments.trace, "FILE.csv", "Log each analysed frame's latency and work");
  command.callback([&] { serve(arguments, json); });
}

void add_shots(CLI::App& app, ShotsArguments& arguments, bool& json) {
  CLI::App& command = add_command(app, "shots", "Split videos into shots, each with its most typical frame",
                                  "  saccade shots film.mp4 --html storyboard.html\n"
                                  "  saccade shots film.mp4 --start 1:30 --end 5:00 --clips clips\n"
                                  "  saccade shots rushes/ --csv {name}.csv --images keyframes",
                                  json);
  const auto add = adder(command);
  const auto one_of = [](const std::vector<std::string>& names) { return CLI::IsMember(names, CLI::ignore_case); };
  add("What", "--sensitivity", arguments.sensitivity, "0..1", "More finds more boundaries [0.5]")->check(between(0, 1));
  add("What", "--min-length", arguments.shortest, "TIME",
      "Merge shorter shots; 15f is frames [0.2s, but for the first and last]");
  add("What", "--keyframe", arguments.keyframe, "",
      "The frame most like the rest of its shot, or the middle one [typical]")
      ->transform(one_of({"typical", "middle"}));
  add("What", "--start", arguments.start, "TIME",
      "Such as 90 or 1:30. Times and frames still count from the video's start");
  add("What", "--end", arguments.end, "TIME", "Likewise");
  add("What", "--method", arguments.method, "", "histogram finds only cuts, by a threshold [auto]")
      ->transform(one_of({"auto", "histogram"}));
  add("What", "--threshold", arguments.threshold, "DISTANCE", "Between histograms, for a cut [0.15]")
      ->check(between(0, 2.5));
  add("What", "--bins", arguments.bins, "N", "Of a histogram, for each colour [32]")->check(between(2, 256));
  ShotsArguments::Outputs& outputs = arguments.outputs;
  add(kFiles, "--html", outputs.html, "FILE.html", "A storyboard, in one file");
  add(kFiles, "--images", outputs.images, "FOLDER", "Each shot's keyframe, as NAME-001.jpg");
  add(kFiles, "--clips", outputs.clips, "FOLDER", "Each shot with its sound, as NAME-001.mp4");
  add(kFiles, "--csv", outputs.csv, "FILE.csv", "A table with PySceneDetect's columns");
  add(kFiles, "--edl", outputs.edl, "FILE.edl", "A CMX 3600 edit list");
  add(kFiles, "--otio", outputs.otio, "FILE.otio", "An OpenTimelineIO timeline");
  add(kFiles, "--chapters", outputs.chapters, "FILE", "As .vtt, .ffmeta (FFmpeg) or .txt (MKVToolNix)");
  add_input(command, arguments.input);
  command.get_option("VIDEO")->description("A video, an image, a folder or a URL");
  command.get_option("--threads")->description("Threads to keep busy in all [one for each core]");
  add("Speed", "--device", arguments.device, "", "For histograms and keyframes; auto goes by the job's size")
      ->transform(one_of({"auto", "cpu", "cuda"}));
  command.add_option("MORE", arguments.more_videos, "More of them; put {name} in each output file's name")
      ->type_name("");
  command.callback([&] { find_shots(arguments, json); });
}

void add_train(CLI::App& app, TrainArguments& arguments, bool& json) {
  CLI::App& command =
      add_command(app, "train", "Learn from your own videos which resolution and frame rate suffice",
                  "  saccade train monday.mp4 tuesday.mp4 --classes vehicle -o road.json\n"
                  "  saccade train monday.mp4 --truth monday.mp4 0,0.75,1,0.75 112 --hold-out friday.mp4",
                  json);
  command.add_option("VIDEO", arguments.videos, "Videos to learn from; the first 5 minutes of each are used")
      ->required()
      ->type_name("");
  const auto add = adder(command);
  add("Options", "-o,--output", arguments.output, "FILE.json",
      "The predictor to write, for --predictor [predictor.json]");
  add("What", "--task", arguments.task, "", "The command that will use it [count]")
      ->transform(CLI::IsMember({"count", "pose"}, CLI::ignore_case));
  add("What", "--classes", arguments.models.classes, "A,B", "What is counted [person,bicycle,vehicle]")->delimiter(',');
  add("What", "--line", arguments.lines, "X1,Y1,X2,Y2",
      "Where it is counted; may be repeated [wherever traffic is found]");
  add("What", "--truth", arguments.truths, "VIDEO LINE COUNT",
      "How many truly cross a line, both ways, in one of the videos; may be repeated");
  add("What", "--grid", arguments.grid, "SIDES@RATES", "What may be chosen [240p,360p,480p,720p@1,2,5,10,15,30]");
  add("What", "--accuracy", arguments.accuracy, "SHARE",
      "The target to train around and to test at [0.9; for poses 0.93]")
      ->check(between(0.5, 1));
  add("How", "--hold-out", arguments.held_out, "VIDEO",
      "A video to test on instead; may be repeated [the last third of each]");
  add("How", "--episodes", arguments.episodes, "N", "Replays of each scene at other paces and scales [24]")
      ->check(between(1, 500));
  add("How", "--synthetic", arguments.synthetic, "N", "Made-up scenes to learn from too [6]")->check(between(0, 100));
  command.add_flag("--ablate", arguments.ablate, "Also report what each group of features is worth")->group("How");
  add_detector(command, arguments.models);
  add_pose_model(command, arguments.models);
  add_threads(command, arguments.input);
  command.callback([&] { train(arguments, json); });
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
  CLI::App& models = *app.add_subcommand("models", "List or download models")->require_subcommand(1);
  models.footer("Examples:\n  saccade models list\n  saccade models pull yolox-s");
  add_command(models, "list", "Show the known models", "  saccade models list", json).callback([&] {
    list_models(json);
  });
  CLI::App& pull = add_command(models, "pull", "Download models into the cache", "  saccade models pull yolox-s", json);
  pull.add_option("NAME", names, "From 'saccade models list' [yolox-nano]")->type_name("");
  pull.callback([&] { pull_models(names, json); });
}

int fail(const char* message, int status) {
  std::cerr << "saccade: " << message << '\n';
  return status;
}

}  // namespace

int run(int argc, char** argv) try {
  CLI::App app(
      "Saccade counts, tracks and finds shots in video, spending computation only where it changes the answer.",
      "saccade");
  app.set_version_flag("--version", "saccade " + std::string(version()));
  app.require_subcommand(0, 1);
  app.footer("Each command has its own --help, with examples.");
  app.get_formatter()->column_width(32);
  app.get_formatter()->right_column_width(68);
  app.get_formatter()->enable_footer_formatting(false);

  bool json = false;
  CountArguments count_arguments;
  PoseArguments pose_arguments;
  ServeArguments serve_arguments;
  ShotsArguments shots_arguments;
  TrainArguments train_arguments;
  PreviewArguments preview_arguments;
  InputArguments probe_arguments;
  TrackArguments track_arguments;
  std::vector<std::string> model_names;
  add_count(app, count_arguments, json);
  add_pose(app, pose_arguments, json);
  add_serve(app, serve_arguments, json);
  add_shots(app, shots_arguments, json);
  add_preview(app, preview_arguments, json);
  CLI::App& probe_command = add_command(app, "probe", "Read a video through and report its size, length and damage",
                                        "  saccade probe road.mp4", json);
  add_input(probe_command, probe_arguments);
  probe_command.callback([&] { probe(probe_arguments, json); });
  add_track(app, track_arguments, json);
  add_train(app, train_arguments, json);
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
