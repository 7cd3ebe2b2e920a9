// What to say of a command line that the grammar refuses.

#include "saccade/base/text.h"
#include "saccade/base/words.h"
#include "saccade/cli/options.h"

namespace saccade::cli {
namespace {

/// "; did you mean '--line'?", if one of the command's own words is near.
std::string nearest_to(const std::string& word, const CLI::App& command) {
  std::vector<std::string> names;
  for (const CLI::App* below : command.get_subcommands({})) {
    if (!below->get_group().empty()) names.push_back(below->get_name());
  }
  for (const CLI::Option* option : command.get_options()) {
    for (const std::string& name : option->get_lnames()) names.push_back("--" + name);
  }
  const auto distance = [typed = lower(word.substr(0, 40))](const std::string& name) {
    return edit_distance(typed, name);
  };
  const std::string& nearest = *std::ranges::min_element(names, {}, distance);
  return distance(nearest) <= 2 ? std::format("; did you mean '{}'?", nearest) : "";
}

}  // namespace

std::string explain(const CLI::ParseError& error, const CLI::App& app) {
  const CLI::App* command = &app;
  std::string path = app.get_name();
  while (command->remaining().empty() && !command->get_subcommands().empty()) {
    command = command->get_subcommands().front();
    path += " " + command->get_name();
  }
  const bool has_commands = !command->get_subcommands({}).empty();
  const std::string see = std::format("; see '{} --help'", path);
  std::vector<std::string> strays = command->remaining();
  std::erase(strays, "--");
  if (strays.empty()) return (has_commands ? "name a command" : without_secrets(error.what())) + see;

  const bool is_option = strays.front().starts_with('-');
  const std::string word =
      without_secrets(strays.front().substr(0, is_option ? strays.front().find('=') : std::string::npos));
  if (!is_option && !has_commands) return std::format("{} is one argument too many{}", quote(word), see);
  const std::string near = nearest_to(word, *command);
  return std::format("{} is no {} of '{}'{}", quote(word), is_option ? "option" : "command", path,
                     near.empty() ? see : near);
}

}  // namespace saccade::cli
