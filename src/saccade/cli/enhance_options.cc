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
      "Between the two, as 18mm or 100px [6 to 50 mm]");
  add(kMarkers, "--marker-size", arguments.marker_size, "LENGTH", "The width of one [1mm]");
  add(kMarkers, "--pixel-size", arguments.pixel_size, "MM", "At the heart [the file's, or that of a view 180 mm wide]");
  add(kMarkers, "--polarity", arguments.polarity, "", "How metal shows; auto tries both, unless live")
      ->transform(one_of({"auto", "dark", "bright"}));
  command.add_flag("--no-checks", arguments.no_checks, "Take them even if they stand still or no wire joins them")
      ->group(kMarkers);
  add("What", "--start", arguments.start, "TIME", "Such as 1.5, in seconds");
  add("What", "--end", arguments.end, "TIME", "Likewise; best before contrast is injected");
  add("What", "--window", arguments.window, "FRAMES", "Let frames fade after about so many [never]")
      ->check(between(1, 1e6));
  add("What", "--size", arguments.size, "PIXELS",
      "The picture's side, to the nearest 64 [the frame's, from 512 to 1024]")
      ->check(between(128, 4096));
  add(kFiles, "-o,--output", arguments.pictures, "FILE",
      "The picture as .png or .dcm, or its growth as .mp4 or .mkv; may be repeated [enhanced.png]");
  add(kFiles, "--report", arguments.report, "FILE.html", "A page with the picture, and forecast against actual costs");
  add(kFiles, "--save-forecast", arguments.save_forecast, "FILE.json", "The cost models, as this run leaves them");
  add_input(command, arguments.input);
  command.get_option("VIDEO")->description("A multi-frame DICOM file, a video, a URL or a V4L2 device");
  command.get_option("--threads")->description("Threads to keep busy at most [one for each core]");
  command.add_flag("--live", arguments.live, "Play a file at its own pace, and keep the latency flat as for a camera")
      ->group("Speed");
  add("Speed", "--budget", arguments.budget, "MS",
      "The latency to keep, such as 8ms; implies --live [just over the average]");
  add("Speed", "--forecast", arguments.forecast, "FILE.json", "Cost models from --save-forecast [the built-in ones]");
  run_traced(command, [&] { enhance(arguments, json); });
}

}  // namespace saccade::cli
