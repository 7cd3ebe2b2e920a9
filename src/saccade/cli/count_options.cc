// The options of "count", and those that other commands share with it.

#include "saccade/cli/options.h"

namespace saccade::cli {

void add_site(CLI::App& command, events::SiteText& site) {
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
      command
          .add_option("--ground-size", site.ground_size,
                      "That rectangle's sides, from corner 1 to 2 and from 2 to 3: 11x48 in metres, or 24x100ft")
          ->type_name("AxB")
          ->group(kGroup);
  ground->needs(size);
  size->needs(ground);
}

void add_detector(CLI::App& command, ModelArguments& models) {
  const auto add = adder(command);
  add("Models", "--model", models.detector, "NAME",
      "The detector: a name from 'saccade models list', or your own ONNX file or manifest [saccade-nano, which is "
      "built in; yolox-nano for other classes and for poses]");
  add("Models", "--confidence", models.confidence, "SCORE",
      "The lowest detection score that starts a track [set by the model]")
      ->transform(share_from(0.01));
  add_runtime_options(command, models);
  command
      .add_flag("--early-exit", models.early_exit,
                "Stop the built-in detector where its first layers see nothing: a fifth less work, a little less exact")
      ->group("Speed");
}

void add_watch(CLI::App& command, VideoArguments& watch) {
  const auto add = adder(command);
  add(kFiles, "--annotate", watch.annotate, "FILE.mp4", "The video with the results drawn in");
  add(kFiles, "--report", watch.report, "FILE.html",
      "A page with the results, and charts of resolution, frame rate and cost");
  add(kFiles, "--timeline", watch.timeline, "FILE.csv", "The resolution, frame rate and GFLOPs of each second");
  add(kFiles, "--mot", watch.mot, "FILE.txt", "Tracks in MOTChallenge format");
  const std::array adapting{
      add(kAdaptation, "--adapt", watch.adapt, "",
          "predict chooses both each second, from the objects' size and motion; speed chooses only the rate; profile "
          "tries out settings every 30 s [predict]")
          ->transform(one_of({"predict", "speed", "profile"})),
      add(kAdaptation, "--accuracy", watch.accuracy, "SHARE",
          "The accuracy to aim for, from 0.5 to 1; higher takes more CPU time [0.9; for poses 0.93]")
          ->transform(share_from(0.5)),
      add(kAdaptation, "--grid", watch.grid, "SIDES@RATES",
          "The resolutions and frame rates to choose from [240p,360p,480p,720p@1,2,5,10,15,30]"),
      add(kAdaptation, "--predictor", watch.predictor, "FILE.json",
          "Choose with a predictor from 'saccade train' [the built-in one]")};
  CLI::Option* fixed =
      add(kAdaptation, "--fixed", watch.fixed, "360p@5", "Do not adapt: use this resolution and frame rate throughout");
  for (CLI::Option* option : adapting) fixed->excludes(option);
  command
      .add_flag("--skip-unchanged", watch.skip_unchanged,
                "With --fixed or --adapt profile: leave out what is far from the lines or has not changed, as the "
                "default does")
      ->group(kAdaptation);
  add_detector(command, watch.models);
  add_input(command, watch.input);
  command.get_option("--threads")->description("How many threads to use in all [one for each core]");
}

void add_count(CLI::App& app, CountArguments& arguments, bool& json) {
  CLI::App& command = add_command(app, "count", "Count vehicles or people that cross lines, enter zones or move",
                                  "  saccade count road.mp4 --line 0,0.75,1,0.75 --classes vehicle\n"
                                  "  saccade count shop.mp4 --line door=0.5,1,0.5,0 --annotate seen.mp4\n"
                                  "  saccade count day/*.mp4 --line 0,0.75,1,0.75 --events {name}.csv",
                                  json);
  add_site(command, arguments.site);
  const auto add = adder(command);
  add("What", "--classes", arguments.watch.models.classes, "A,B",
      "What to count: the model's classes, vehicle, all, or unknown for moving things that the detector misses "
      "[person,bicycle,vehicle]")
      ->delimiter(',');
  add("What", "--speed-limit", arguments.site.speed_limit, "SPEED",
      "List objects that are faster than this: 50 (km/h) or 30mph")
      ->needs("--ground");
  add("What", "--interval", arguments.interval, "TIME", "Also give totals for each interval, such as 30s or 1h [15m]");
  add("What", "--start-time", arguments.start_time, "DATE",
      "When the recording began, such as '2026-05-12 07:30' in local time");
  add(kFiles, "--events", arguments.events, "FILE", "Every event, as .csv or .jsonl");
  add(kFiles, "--survey", arguments.survey, "FILE.csv", "Crossings and turning movements by class, per 15 minutes");
  add_watch(command, arguments.watch);
  command
      .add_option("MORE", arguments.more_videos,
                  "More videos to count with the same options; put {name} in each output's name")
      ->type_name("");
  command
      .add_flag("--whole-frame", arguments.watch.whole_frame,
                "Analyse the whole frame, not only the region around the lines and zones")
      ->group(kAdaptation);
  run_traced(command, [&] { count(arguments, json); });
}

}  // namespace saccade::cli
