#include "saccade/cli/options.h"
#include "saccade/cli/program.h"

namespace saccade::cli {
namespace {

void add_models(CLI::App& app, std::vector<std::string>& names, bool& json) {
  CLI::App& models = *app.add_subcommand("models", "List or download models")->require_subcommand(1);
  models.footer("Examples:\n  saccade models list\n  saccade models pull yolox-s");
  add_command(models, "list", "List the known models, and which are downloaded", "  saccade models list", json)
      .callback([&] { list_models(json); });
  CLI::App& pull = add_command(models, "pull", "Download models into the cache", "  saccade models pull yolox-s", json);
  pull.add_option("NAME", names, "Names from 'saccade models list' [yolox-nano]")->type_name("");
  pull.callback([&] { pull_models(names, json); });
}

}  // namespace

int run(int argc, char** argv) {
  CLI::App app(
      "Saccade counts, tracks and finds shots and copies in video,\nspending computation only where it changes the "
      "answer.",
      "saccade");
  set_up_program(app);
  app.footer(
      "Examples:\n  saccade count road.mp4 --line 0,0.75,1,0.75 --classes vehicle\n"
      "  saccade shots film.mp4 --html storyboard.html\n  saccade add library ~/Videos && saccade dupes library\n\n"
      "Each command has its own --help.");

  bool json = false;
  CountArguments count_arguments;
  StudyArguments study_arguments;
  PoseArguments pose_arguments;
  ServeArguments serve_arguments;
  MovingInArguments cameras_arguments;
  ShotsArguments shots_arguments;
  LibraryArguments library_arguments;
  PipelineArguments pipeline_arguments;
  EnhanceArguments enhance_arguments;
  FleetArguments fleet_arguments;
  TrainArguments train_arguments;
  PreviewArguments preview_arguments;
  InputArguments probe_arguments;
  TrackArguments track_arguments;
  std::vector<std::string> model_names;
  add_count(app, count_arguments, json);
  add_study(app, study_arguments, json);
  add_pose(app, pose_arguments, json);
  add_serve(app, serve_arguments, json);
  add_cameras(app, cameras_arguments, json);
  add_shots(app, shots_arguments, json);
  add_library(app, library_arguments, json);
  add_pipeline(app, pipeline_arguments, json);
  add_enhance(app, enhance_arguments, json);
  add_fleet(app, fleet_arguments, json);
  add_preview(app, preview_arguments, json);
  CLI::App& probe_command = add_command(app, "probe", "Decode a whole video and report its size, length and damage",
                                        "  saccade probe road.mp4", json);
  add_input(probe_command, probe_arguments);
  probe_command.callback([&] { probe(probe_arguments, json); });
  add_track(app, track_arguments, json);
  add_train(app, train_arguments, json);
  add_models(app, model_names, json);
  add_command(app, "doctor", "Check this machine's CPU, runtimes, decoders, devices and models", "  saccade doctor",
              json)
      .callback([&] { doctor(json); });
  add_completion(app);
  return parse_and_run(app, argc, argv);
}

}  // namespace saccade::cli
