#include <csignal>
#include <iostream>
#include <syncstream>

#include "saccade/base/calendar.h"
#include "saccade/base/error.h"
#include "saccade/cli/commands.h"
#include "saccade/cli/console.h"
#include "saccade/server/camera_url.h"
#include "saccade/server/served_library.h"
#include "saccade/server/server.h"

namespace saccade::cli {
namespace {

void log_line(const std::string& line) {
  std::osyncstream(std::cerr) << Calendar::of_unix_time().text(unix_time()) << ' ' << line << '\n';
}

std::vector<std::string> missing_sources(const server::Settings& settings) {
  std::vector<std::string> warnings;
  for (const auto& [spec, fingerprint] : settings.cameras) {
    if (std::error_code unreadable;
        !server::is_camera_url(spec.source) && !std::filesystem::exists(spec.source, unreadable))
      warnings.push_back(std::format("{}: there is no file or device {}", spec.name, spec.reading.name));
  }
  return warnings;
}

std::string contents_of(const server::Settings& settings) {
  const size_t count = settings.cameras.size();
  std::string cameras = std::format("{} camera{}", count, count == 1 ? "" : "s");
  if (!settings.library) return cameras;
  return std::format("{}the library {}", count > 0 ? cameras + " and " : "", settings.library->string());
}

}  // namespace

void serve(const ServeArguments& arguments, bool json) {
  const std::string file = arguments.settings.empty() ? "saccade.yaml" : arguments.settings;
  const bool exists = std::filesystem::exists(file);
  if (!exists && (arguments.check || !arguments.settings.empty()))
    throw Error("{}: there is no such file. It may be empty, to add cameras in the page", file);
  server::SettingsFile settings(
      file, arguments.listen.empty() ? std::nullopt : std::optional(server::Address::parse(arguments.listen)),
      arguments.library.empty() ? std::nullopt : std::optional<Path>(arguments.library));
  const std::shared_ptr<const server::Settings> first = settings.current();
  check_outputs({file}, {arguments.trace, first->database});
  const size_t cameras = first->cameras.size();
  const std::string counted = contents_of(*first);
  std::vector<std::string> warnings = arguments.check ? missing_sources(*first) : std::vector<std::string>();
  if (std::string problem = first->library ? server::library_problem(*first->library) : ""; !problem.empty())
    warnings.push_back(std::move(problem));
  if (arguments.check)
    return print({{{"cameras", cameras}}, std::format("{} is right, with {}\n", file, counted), warnings}, json);

  std::signal(SIGXFSZ, SIG_IGN);  // a limit on file size is then an error, like a full disk
  const StopFlag& stop = interruption();
  server::Server server(settings, arguments.trace, log_line);
  const std::string url = server.address().url();
  print({{{"url", url}, {"cameras", cameras}},
         std::format("Saccade is at {} with {}. Ctrl-C ends it.\n{}", url, counted,
                     exists || first->library ? "" : "Cameras that you add there are saved in " + file + ".\n"),
         warnings},
        json);
  server.run(stop);
}

}  // namespace saccade::cli
