// The options of the commands that detect and track.

#include "saccade/cli/options.h"

namespace saccade::cli {
namespace {

void add_pose_model(CLI::App& command, ModelArguments& models) {
  adder(command)("Models", "--pose-model", models.pose_model, "NAME",
                 "The model that finds each person's keypoints [movenet-lightning]");
}

}  // namespace

void add_study(CLI::App& app, StudyArguments& arguments, bool& json) {
  CLI::App& command =
      add_command(app, "study", "Make a traffic study of a folder of recordings: review it, and hand it in",
                  "  saccade study card/ --tracks site.tracks --page\n"
                  "  saccade study card/ --tracks site.tracks --line 0,0.75,1,0.75 --classes vehicle\n"
                  "  saccade study --tracks site.tracks --workbook site.xlsx --pdf site.pdf --utdf site.csv",
                  json);
  const auto add = adder(command);
  command.add_option("PATH", arguments.paths, "One camera's files, or folders of them [those of the last run]")
      ->type_name("");
  add(kGeneral, "--tracks", arguments.tracks, "FILE", "Where the tracks are kept. Only what it lacks is analysed")
      ->required();
  command.add_flag("--page", arguments.page, "Serve a page to draw lines and review in, until Ctrl-C");
  add(kGeneral, "--listen", arguments.listen, "HOST:PORT",
      "The page's address. Any but loopback needs SACCADE_TOKEN [127.0.0.1:8751]")
      ->needs("--page");
  add(kGeneral, "--review", arguments.review, "FILE",
      "Where the page keeps its lines and corrections [the tracks' name with .review.json]");
  add(kGeneral, "--manual", arguments.manual, "FILE", "A count by hand to compare with, as CSV or .xlsx");
  add("When", "--start-time", arguments.start_time, "DATE",
      "When the first file began, such as '2026-05-12 07:30' [from names or metadata]");
  command
      .add_flag("--in-order", arguments.in_order, "The files follow each other as they are given, whatever their dates")
      ->group("When");
  add("When", "--interval", arguments.interval, "TIME", "The length of the table's intervals, such as 5m or 1h [15m]");
  add_site(command, arguments.site);
  command.add_flag("--propose", arguments.propose, "Count at lines that are proposed from the paths")
      ->group(command.get_option("--line")->get_group())
      ->excludes("--line");
  add("What", "--classes", arguments.watch.models.classes, "A,B",
      "What to count: road users' classes, or vehicle [all of them]")
      ->delimiter(',');
  add("What", "--grouping", arguments.grouping, "",
      "Group the classes as they are, or in the FHWA's or the UK's way [own]")
      ->transform(one_of({"own", "fhwa", "uk"}));
  add("What", "--drive", arguments.drive, "", "The side of the road that traffic keeps to [right]")
      ->transform(one_of({"right", "left"}));
  add("What", "--north", arguments.north, "DEGREES",
      "Where north is in the picture, clockwise from the top [by the lines' names, or 0]")
      ->check(between(-360, 360));
  add("What", "--speed-limit", arguments.site.speed_limit, "SPEED",
      "List objects that are faster than this: 50 (km/h) or 30mph");
  add("What", "--units", arguments.units, "", "Of speeds [those of --speed-limit or --ground-size]")
      ->transform(one_of({"km/h", "mph"}));
  add(kFiles, "--workbook", arguments.workbook, "FILE.xlsx", "An Excel workbook, with a sheet for each class");
  add(kFiles, "--pdf", arguments.pdf, "FILE.pdf", "A report with the site's picture, turning diagrams and charts");
  add(kFiles, "--utdf", arguments.utdf, "FILE.csv", "15-minute volumes for Synchro");
  add(kFiles, "--title", arguments.title, "TEXT", "The site's name in those [that of --tracks]");
  add(kFiles, "--intersection", arguments.intersection, "N", "The site's INTID in UTDF [1]")->check(between(0, 1e9));
  VideoArguments& watch = arguments.watch;
  add(kAdaptation, "--accuracy", watch.accuracy, "SHARE",
      "The accuracy to aim for, from 0.5 to 1; higher takes more CPU time [0.9]")
      ->transform(share_from(0.5));
  add(kAdaptation, "--fixed", watch.fixed, "360p@5", "Do not adapt: use this resolution and frame rate throughout")
      ->excludes("--accuracy");
  add_detector(command, watch.models);
  add("When", "--fps", watch.input.fps, "RATE", "The frame rate of files that state none")
      ->transform(frame_rate_up_to(999));
  add("Speed", "--hwaccel", watch.input.hwaccel, "KIND", "Decode in hardware: auto, vaapi, cuda, ...");
  add_all_threads(command, watch.input);
  run_traced(command, [&] { study_traffic(arguments, json); });
}

void add_pose(CLI::App& app, PoseArguments& arguments, bool& json) {
  CLI::App& command = add_command(app, "pose", "Track people and find 17 body keypoints of each",
                                  "  saccade pose dance.mp4 --keypoints poses.json --annotate seen.mp4", json);
  adder(command)(kFiles, "--keypoints", arguments.keypoints, "FILE.json",
                 "Each person's pose in every frame, in COCO's format");
  add_watch(command, arguments.watch);
  add_pose_model(command, arguments.watch.models);
  run_traced(command, [&] { pose(arguments, json); });
}

void add_serve(CLI::App& app, ServeArguments& arguments, bool& json) {
  CLI::App& command =
      add_command(app, "serve", "Count on live cameras and browse a library, with a web page, an API and MQTT",
                  "  saccade serve\n  saccade serve cameras.yaml --check\n  saccade serve --library videos.lib", json);
  command.add_option("SETTINGS", arguments.settings, "A YAML file [saccade.yaml, which need not exist]")->type_name("");
  command.add_flag("--check", arguments.check, "Check the settings and exit");
  const auto add = adder(command);
  add(kGeneral, "--listen", arguments.listen, "HOST:PORT",
      "The address of the page and the API. Any but loopback needs SACCADE_TOKEN [127.0.0.1:8750]");
  add(kGeneral, "--library", arguments.library, "FOLDER",
      "A library to search, and to clear of duplicates, in the page");
  add(kGeneral, "--shard", arguments.shards, "URL",
      "Instead of --library, search the server of one shard of a library; may be repeated")
      ->excludes("--library");
  add("Speed", "--trace", arguments.trace, "FILE.csv", "Log each analysed frame's latency and cost");
  run_traced(command, [&] { serve(arguments, json); });
}

void add_cameras(CLI::App& app, MovingInArguments& arguments, bool& json) {
  CLI::App& cameras = *app.add_subcommand("cameras", "Find cameras on the network, or take them over from Frigate")
                           ->require_subcommand(1);
  cameras.footer("Examples:\n  saccade cameras find\n  saccade cameras import config.yml");
  CLI::App& find = add_command(
      cameras, "find", "Find ONVIF cameras on the local network",
      "  saccade cameras find\n  CAMERA_PASSWORD=secret saccade cameras find --host 192.168.1.20 --user admin", json);
  CLI::Option* host =
      adder(find)(kGeneral, "--host", arguments.host, "ADDRESS", "Ask only this camera, and list its streams");
  adder(find)(kGeneral, "--user", arguments.user, "NAME", "Its user. The password is taken from CAMERA_PASSWORD")
      ->needs(host);
  find.callback([&] { discover_cameras(arguments, json); });
  CLI::App& take = add_command(cameras, "import", "Make settings for 'saccade serve' from a Frigate configuration",
                               "  saccade cameras import config.yml -o saccade.yaml", json);
  take.add_option("CONFIG", arguments.frigate, "Frigate's config.yml")->required()->type_name("");
  adder(take)(kFiles, "-o,--output", arguments.output, "FILE.yaml",
              "The settings to write, which must not exist yet [saccade.yaml]");
  take.callback([&] { import_cameras(arguments, json); });
}

void add_train(CLI::App& app, TrainArguments& arguments, bool& json) {
  CLI::App& command =
      add_command(app, "train", "Train the choice of resolution and frame rate on your own videos",
                  "  saccade train monday.mp4 tuesday.mp4 --classes vehicle -o road.json\n"
                  "  saccade train monday.mp4 --truth monday.mp4 0,0.75,1,0.75 112 --hold-out friday.mp4",
                  json);
  command.add_option("VIDEO", arguments.videos, "Videos to learn from; the first 5 minutes of each are used")
      ->required()
      ->type_name("");
  const auto add = adder(command);
  add(kFiles, "-o,--output", arguments.output, "FILE.json", "The predictor to write, for --predictor [predictor.json]");
  add("What", "--task", arguments.task, "", "The command that will use it [count]")
      ->transform(one_of({"count", "pose"}));
  add("What", "--classes", arguments.models.classes, "A,B", "What you will count [person,bicycle,vehicle]")
      ->delimiter(',');
  add("What", "--line", arguments.lines, "X1,Y1,X2,Y2",
      "The line that you will count at; may be repeated [wherever traffic is found]");
  add("What", "--truth", arguments.truths, "VIDEO LINE COUNT",
      "The true count at a line in one of the videos, both directions together; may be repeated");
  add("What", "--grid", arguments.grid, "SIDES@RATES",
      "The resolutions and frame rates to choose from [240p,360p,480p,720p@1,2,5,10,15,30]");
  add("What", "--accuracy", arguments.accuracy, "SHARE",
      "The target accuracy to train for and test at [0.9; for poses 0.93]")
      ->transform(share_from(0.5));
  add("How", "--hold-out", arguments.held_out, "VIDEO",
      "A video to test on and not learn from; may be repeated [the last third of each video]");
  add("How", "--episodes", arguments.episodes, "N", "How often to replay each scene, at other speeds and sizes [24]")
      ->check(between(1, 500));
  add("How", "--synthetic", arguments.synthetic, "N", "How many synthetic scenes to add [6]")->check(between(0, 100));
  command.add_flag("--ablate", arguments.ablate, "Also train without each group of input features, and compare")
      ->group("How");
  add_detector(command, arguments.models);
  add_pose_model(command, arguments.models);
  add_threads(command, arguments.input);
  add_fingerprint(command, arguments.input);
  command.callback([&] { train(arguments, json); });
}

void add_preview(CLI::App& app, PreviewArguments& arguments, bool& json) {
  CLI::App& command = add_command(app, "preview", "Save a frame under a coordinate grid, for placing lines",
                                  "  saccade preview road.mp4 --line 0,0.75,1,0.75 --at 10 -o grid.png", json);
  add_site(command, arguments.site);
  adder(command)("What", "--at", arguments.at, "TIME", "The frame's time, such as 90 or 1:30 [0]");
  adder(command)(kFiles, "-o,--output", arguments.output, "FILE", "A .png or .jpg [preview.png]");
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
      ->transform(frame_rate_up_to(1000));
  command.add_option("--size", arguments.size, "The video's size in pixels")->required()->type_name("WxH");
  command
      .add_option("--confidence", arguments.confidence, "The lowest score that starts a track [chosen from the scores]")
      ->type_name("SCORE")
      ->check(between(-1e6, 1e6));
  adder(command)(kFiles, "--mot", arguments.mot, "FILE.txt", "Tracks in MOTChallenge format");
  command.callback([&] { track(arguments, json); });
}

}  // namespace saccade::cli
