#include "saccade/cli/options.h"

namespace saccade::cli {

void add_shots(CLI::App& app, ShotsArguments& arguments, bool& json) {
  CLI::App& command = add_command(app, "shots", "Split videos into shots, each with its most typical frame",
                                  "  saccade shots film.mp4 --html storyboard.html\n"
                                  "  saccade shots film.mp4 --start 1:30 --end 5:00 --clips clips\n"
                                  "  saccade shots rushes/ --csv {name}.csv --images keyframes",
                                  json);
  const auto add = adder(command);
  add("What", "--sensitivity", arguments.sensitivity, "0..1",
      "Higher finds more transitions, and more false ones [0.5]")
      ->transform(share_from(0));
  add("What", "--min-length", arguments.shortest, "TIME",
      "Merge shots shorter than this, such as 2s, or 15f in frames [0.2s, except for the first and last shot]");
  add("What", "--keyframe", arguments.keyframe, "",
      "Which frame stands for a shot: the one most like the rest, or the middle one [typical]")
      ->transform(one_of({"typical", "middle"}));
  command.add_flag("--skip-blank", arguments.skip_blank, "Leave out shots that are black, or all of one colour")
      ->group("What");
  add("What", "--start", arguments.start, "TIME",
      "Start at this time, such as 90 or 1:30. Times and frames still count from the video's start");
  add("What", "--end", arguments.end, "TIME", "Stop at this time");
  add("What", "--method", arguments.method, "",
      "auto finds cuts, fades, wipes and more; histogram finds only cuts, by --threshold [auto]")
      ->transform(one_of({"auto", "histogram"}));
  add("What", "--threshold", arguments.threshold, "DISTANCE",
      "For --method histogram: the distance between two frames' histograms that makes a cut [0.15]")
      ->check(between(0, 2.5));
  add("What", "--bins", arguments.bins, "N", "A histogram's bins for each colour [32]")->check(between(2, 256));
  ShotsArguments::Outputs& outputs = arguments.outputs;
  add(kFiles, "--html,--report", outputs.html, "FILE.html", "A storyboard, in one file");
  add(kFiles, "--images", outputs.images, "FOLDER", "Each shot's keyframe, as NAME-001.jpg");
  CLI::Option* clips =
      add(kFiles, "--clips", outputs.clips, "FOLDER", "Each shot with its sound, as NAME-001.mp4, copied without loss");
  command.add_flag("--recode", arguments.recode, "Code all of each clip anew, as H.264 or, over 8 bits, as AV1")
      ->needs(clips)
      ->group(kFiles);
  add(kFiles, "--csv", outputs.csv, "FILE.csv", "A table with PySceneDetect's columns");
  add(kFiles, "--edl", outputs.edl, "FILE.edl", "A CMX 3600 edit list");
  add(kFiles, "--otio", outputs.otio, "FILE.otio", "An OpenTimelineIO timeline");
  add(kFiles, "--chapters", outputs.chapters, "FILE",
      "A chapter for each shot, as .vtt, .ffmeta (FFmpeg) or .txt (MKVToolNix)");
  add_input(command, arguments.input);
  command.get_option("VIDEO")->description("A video, an image, a folder or a URL");
  command.get_option("--threads")->description("How many threads to use in all [one for each core]");
  add("Speed", "--device", arguments.device, "",
      "Where to compute histograms and keyframes; auto uses a GPU only for large jobs [auto]")
      ->transform(one_of({"auto", "cpu", "cuda"}));
  command.add_option("MORE", arguments.more_videos, "More videos or folders; put {name} in each output file's name")
      ->type_name("");
  run_traced(command, [&] { find_shots(arguments, json); });
}

}  // namespace saccade::cli
