// How --help looks.

#include "saccade/base/text.h"
#include "saccade/cli/options.h"

namespace saccade::cli {
namespace {

class HelpFormat final : public CLI::Formatter {
 public:
  HelpFormat() {
    column_width(32);
    right_column_width(68);
    long_option_alignment_ratio(0.2F);
    label("POSITIONALS", "Arguments");
    label("SUBCOMMAND", "COMMAND");
  }

  std::string make_help(const CLI::App* app, std::string name, CLI::AppFormatMode mode) const override {
    return std::format("{}\n\nUsage: {}\n", app->get_description(), trim(make_usage(app, std::move(name)))) +
           make_positionals(app) + make_subcommands(app, mode) + ordered_groups(app) + make_footer(app);
  }

  /// Leaves out which options need or exclude each other, since the error says so when it matters.
  std::string make_option_opts(const CLI::Option* option) const override {
    if (option->get_type_size() == 0) return "";
    const std::vector<std::string> choices = choices_of(*option);
    const std::string type = choices.empty() ? option->get_type_name() : join(choices, "|");
    return (type.empty() ? "" : " " + type) + (option->get_required() && option->nonpositional() ? " (required)" : "");
  }

 private:
  /// What most people came for is first, and what every command has is last.
  std::string ordered_groups(const CLI::App* app) const {
    std::vector<std::string> groups = app->get_groups();
    std::ranges::stable_sort(groups, {},
                             [](const std::string& group) { return group == kGeneral ? 2 : int{group == "Speed"}; });
    std::string text;
    for (const std::string& group : groups) {
      const auto options = app->get_options(
          [&](const CLI::Option* option) { return option->get_group() == group && option->nonpositional(); });
      if (!group.empty() && !options.empty()) text += make_group(group == kGeneral ? "Options" : group, false, options);
    }
    return text;
  }
};

}  // namespace

std::shared_ptr<CLI::FormatterBase> help_format() { return std::make_shared<HelpFormat>(); }

}  // namespace saccade::cli
