#include "saccade/cli/options.h"

namespace saccade::cli {

void add_enhance(CLI::App& app, EnhanceArguments& arguments, bool& json) {
  CLI::App& command = add_command(app, "enhance", "Show a stent clearly, from an X-ray sequence. Not a medical device",
                                  "  saccade enhance run.dcm -o stent.png\n"
                                  "  saccade enhance run.dcm --marker-distance 18mm -o stent.dcm -o growing.mp4\n"
                                  "  saccade enhance run.mkv --live --report costs.html",
                                  json);
  const auto add = adder(command);
  constexpr const char* kMarkers = "The balloon's markers";
  add(kMarkers, "--marker-distance", arguments.marker_distance, "LENGTH",
      "The distance between the two markers, such as 18mm or 100px [6 to 50 mm]");
  add(kMarkers, "--markers", arguments.markers, "X1,Y1,X2,Y2",
      "Where the two are in the first frame that is used, from 0 to 1 [they are found]");
  add(kMarkers, "--marker-size", arguments.marker_size, "LENGTH", "The width of a marker, such as 1mm or 6px [1mm]");
  add(kMarkers, "--pixel-size", arguments.pixel_size, "MM",
      "A pixel's size at the heart [from the file, or as for a view 180 mm wide]");
  add(kMarkers, "--polarity", arguments.polarity, "",
      "Whether metal is dark or bright; auto tries both, except on live input [auto]")
      ->transform(one_of({"auto", "dark", "bright"}));
  command.add_flag("--no-checks", arguments.no_checks, "Accept markers even if they stand still or no wire joins them")
      ->group(kMarkers);
  add("What", "--start", arguments.start, "TIME", "Start at this time, in seconds");
  add("What", "--end", arguments.end, "TIME", "Stop at this time; best before contrast is injected");
  add("What", "--window", arguments.window, "FRAMES", "Average only about this many of the latest frames [all]")
      ->check(between(1, 1e6));
  add("What", "--size", arguments.size, "PIXELS",
      "The result's width and height, to the nearest 64 [the frame's, from 512 to 1024]")
      ->check(between(128, 4096));
  add(kFiles, "-o,--output", arguments.pictures, "FILE",
      "The result as .png or .dcm, or a video of it building up as .mp4 or .mkv; may be repeated [enhanced.png]");
  add(kFiles, "--report", arguments.report, "FILE.html",
      "A page with the result, and each frame's forecast and actual CPU time");
  add(kFiles, "--save-forecast", arguments.save_forecast, "FILE.json",
      "The models of CPU time that this run learnt, for --forecast");
  add_input(command, arguments.input);
  command.get_option("VIDEO")->description(
      "A DICOM file, a folder with one for each frame, a video, a URL or a V4L2 device");
  command.get_option("--threads")->description("The most threads to use [one for each core]");
  command.add_flag("--live", arguments.live, "Treat a file as a camera: play it in real time, with constant latency")
      ->group("Speed");
  add("Speed", "--budget", arguments.budget, "MS",
      "The latency to hold, such as 8ms; implies --live [just over an average frame's time]");
  add("Speed", "--forecast", arguments.forecast, "FILE.json",
      "Models of CPU time, from --save-forecast [the built-in ones]");
  run_traced(command, [&] { enhance(arguments, json); });
}

}  // namespace saccade::cli
