// A shell's script asks `saccade complete` at each Tab, so the offers always match the grammar.

#include <iostream>

#include "saccade/base/text.h"
#include "saccade/cli/options.h"

namespace saccade::cli {
namespace {

const std::map<std::string, const char*> kCompletionScripts{{
                                                                "bash",
#include "completion/saccade.bash.inc"
                                                            },
                                                            {
                                                                "fish",
#include "completion/saccade.fish.inc"
                                                            },
                                                            {
                                                                "zsh",
#include "completion/saccade.zsh.inc"
                                                            }};

/// None where it takes a file or free text.
std::vector<std::string> values_of(const CLI::App& command, const CLI::Option& option) {
  std::vector<std::string> values = choices_of(option), ignored;
  if (lower(option.get_name()).ends_with("model") || (command.get_name() == "pull" && option.get_positional())) {
    for (const inference::Model& model : inference::list_models(ignored)) values.push_back(model.manifest.name);
  }
  return values;
}

std::vector<std::string> offers_after(const CLI::App& app, std::span<const std::string> words, bool wants_option) {
  const CLI::App* command = &app;
  for (const std::string& word : words) {
    if (const CLI::App* below = command->get_subcommand_no_throw(word)) command = below;
  }
  const CLI::Option* last =
      !words.empty() && words.back().starts_with('-') ? command->get_option_no_throw(words.back()) : nullptr;
  if (last != nullptr && last->get_items_expected_max() > 0) return values_of(*command, *last);

  std::vector<std::string> offers;
  for (const CLI::App* below :
       command->get_subcommands([](const CLI::App* each) { return !each->get_group().empty(); }))
    offers.push_back(below->get_name());
  for (const CLI::Option* option : command->get_options()) {
    if (option->get_positional()) std::ranges::move(values_of(*command, *option), std::back_inserter(offers));
    if (!wants_option) continue;
    for (const std::string& name : option->get_lnames()) offers.push_back("--" + name);
  }
  return offers;
}

}  // namespace

void add_completion(CLI::App& app) {
  const auto words = std::make_shared<std::vector<std::string>>();
  CLI::App& script = *app.add_subcommand("completion", "Print a script that completes commands in your shell");
  script.footer("Examples:\n  source <(saccade completion bash)\n  saccade completion fish | source");
  script.add_option("SHELL", *words)
      ->required()
      ->expected(1)
      ->type_name("")
      ->transform(one_of({"bash", "fish", "zsh"}));
  script.callback([words] { std::cout << kCompletionScripts.at(words->front()); });

  CLI::App& complete = *app.add_subcommand("complete", "List what the last word may become")->group("");
  complete.add_option("WORD", *words)->required();
  complete.callback([&app, words] {
    const std::string& typed = words->back();
    for (const std::string& offer : offers_after(app, {words->begin(), words->end() - 1}, typed.starts_with('-'))) {
      if (offer.starts_with(typed)) std::cout << offer << '\n';
    }
  });
}

}  // namespace saccade::cli
