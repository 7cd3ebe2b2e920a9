#pragma once

#include <CLI/CLI.hpp>

#include "saccade/cli/fleet_commands.h"
#include "saccade/cli/pipeline_commands.h"

// The command line's grammar.
namespace saccade::cli {

inline constexpr const char* kGeneral = "OPTIONS";  ///< CLI11's name for the group of those that name none.
inline constexpr const char* kFiles = "Files to write";
inline constexpr const char* kAdaptation = "Resolution and frame rate";
inline constexpr const char* kOnKubernetes = "On Kubernetes";

/// Unlike CLI::Range, refuses "nan".
CLI::Validator between(double least, double most);
/// A transform, from "0.8" or "80%".
CLI::Validator share_from(double least);
/// A transform, from "25", "25fps" or "30000/1001".
CLI::Validator frame_rate_up_to(double most);
CLI::Validator one_of(const std::vector<std::string>& names);
/// The names that it was given by one_of(), if any.
std::vector<std::string> choices_of(const CLI::Option& option);

std::shared_ptr<CLI::FormatterBase> help_format();
std::string explain(const CLI::ParseError& error, const CLI::App& app);

/// Comes before its commands are added.
void set_up_program(CLI::App& app);
/// Reports any failure, and gives the exit status.
int parse_and_run(CLI::App& app, int argc, char** argv);

CLI::App& add_command(CLI::App& parent, const char* name, const char* purpose, const char* examples, bool& json);
/// Has the command run `action`, and gives it --perfetto.
void run_traced(CLI::App& command, std::function<void()> action);
void add_threads(CLI::App& command, InputArguments& input);
/// For commands that take every core.
void add_all_threads(CLI::App& command, InputArguments& input);
void add_fingerprint(CLI::App& command, InputArguments& input);
void add_input(CLI::App& command, InputArguments& input);
void add_runtime_options(CLI::App& command, ModelArguments& models);
void add_site(CLI::App& command, events::SiteText& site);
void add_detector(CLI::App& command, ModelArguments& models);
void add_watch(CLI::App& command, VideoArguments& watch);
void add_cluster_options(CLI::App& command, ClusterArguments& cluster, bool with_pods = true);

/// Gives a function that adds an option with a value to `command`.
inline auto adder(CLI::App& command) {
  return [&command](const char* group, const char* name, auto& value, const char* type, const char* help) {
    return command.add_option(name, value, help)->type_name(type)->group(group)->allow_extra_args(false);
  };
}

// Each adds a command that fills `arguments`, and then runs.
void add_count(CLI::App& app, CountArguments& arguments, bool& json);
void add_study(CLI::App& app, StudyArguments& arguments, bool& json);
void add_pose(CLI::App& app, PoseArguments& arguments, bool& json);
void add_serve(CLI::App& app, ServeArguments& arguments, bool& json);
void add_cameras(CLI::App& app, MovingInArguments& arguments, bool& json);
void add_train(CLI::App& app, TrainArguments& arguments, bool& json);
void add_preview(CLI::App& app, PreviewArguments& arguments, bool& json);
void add_track(CLI::App& app, TrackArguments& arguments, bool& json);
void add_shots(CLI::App& app, ShotsArguments& arguments, bool& json);
void add_library(CLI::App& app, LibraryArguments& arguments, bool& json);
void add_pipeline(CLI::App& app, PipelineArguments& arguments, bool& json);
void add_fleet(CLI::App& app, FleetArguments& arguments, bool& json);
void add_enhance(CLI::App& app, EnhanceArguments& arguments, bool& json);
void add_completion(CLI::App& app);

}  // namespace saccade::cli
