#include "saccade/base/text.h"
#include "saccade/library/operators/catalogue.h"
#include "saccade/library/operators/gazetteer.h"

// Operators that only choose among, or sum up, what others found.
namespace saccade::operators {
namespace {

/// Null if no names are given.
std::shared_ptr<const Gazetteer> gazetteer_in(const Settings& settings) {
  constexpr size_t kLargestList = 32U << 20U;
  const std::string& list = settings.text("list");
  if (!list.empty() && !settings.at("names").empty()) throw Error("give it names or a list, not both");
  if (list == "cities") return {std::shared_ptr<void>(), &Gazetteer::cities()};
  if (list.empty()) return settings.at("names").empty() ? nullptr : std::make_shared<Gazetteer>(settings.at("names"));
  auto gazetteer = std::make_shared<Gazetteer>(read_file(list, kLargestList));
  if (gazetteer->empty()) throw Error("{}: has no names", list);
  return gazetteer;
}

}  // namespace

Kind select_kind() {
  using enum Parameter::Form;
  const auto make = [](const Settings& settings, const Context&, const InferenceClient&) -> Work {
    return [settings, gazetteer = gazetteer_in(settings)](const Input& input) -> Value {
      const std::vector<std::string>& kinds = settings.at("kinds");
      Mentions chosen;
      for (const Mention& mention : input.mentions()) {
        const bool of_kind = kinds.empty() || std::ranges::count(kinds, mention.kind) > 0;
        if (!of_kind || mention.score < settings.number("confidence")) continue;
        std::vector<std::string> names = gazetteer ? gazetteer->within(mention.text) : std::vector{mention.text};
        if (names.empty() && settings.text("spelling") == "loose") names = gazetteer->spelt_like(mention.text);
        for (std::string& name : names) chosen.push_back({std::move(name), "", mention.score, mention.span});
      }
      return joined(std::move(chosen));
    };
  };
  return {.name = "select",
          .purpose = "Tags it with the names from a list that are among the text or the tags",
          .takes = {Type::kText, Type::kTags},
          .parameters = {{"names", kWords, "", "to look for"},
                         {.name = "list",
                          .form = kFile,
                          .usual = "",
                          .meaning = "a file with a name on each line, or cities",
                          .choices = {"cities"}},
                         {.name = "kinds",
                          .form = kWords,
                          .usual = "",
                          .meaning = "the only ones to consider",
                          .choices = {"person", "place", "organisation", "other", "written", "spoken"}},
                         {.name = "spelling",
                          .form = kChoice,
                          .usual = "exact",
                          .meaning = "loose forgives one letter in a long name",
                          .choices = {"exact", "loose"},
                          .variants = {"exact", "loose"}},
                         {"confidence", kNumber, "0", "the least score that counts", 0, 1, {}, {"0.5", "0.7", "0.9"}}},
          .make = make};
}

Kind merge_kind() {
  return {.name = "merge",
          .purpose = "Puts text and tags together, as text",
          .takes = {Type::kText, Type::kTags},
          .gives = Type::kText,
          .make = [](const Settings&, const Context&, const InferenceClient&) -> Work {
            return [](const Input& input) -> Value { return joined(input.mentions()); };
          }};
}

Kind any_kind() {
  const auto any = [](const Input& input) -> Value {
    return !input.mentions().empty() || std::ranges::any_of(input.values, [](const auto& value) {
      return std::holds_alternative<bool>(*value) && std::get<bool>(*value);
    });
  };
  return {.name = "any",
          .purpose = "Says whether any of its inputs found something",
          .takes = {Type::kText, Type::kTags, Type::kBoolean},
          .gives = Type::kBoolean,
          .make = [](const Settings&, const Context&, const InferenceClient&) -> Work { return decltype(any)(); }};
}

Kind threshold_kind() {
  using enum Parameter::Form;
  const auto make = [](const Settings& settings, const Context&, const InferenceClient&) -> Work {
    const double least = settings.number("least"), most = settings.number("most");
    if (least > most) throw Error("'least' is over 'most'");
    return [=](const Input& input) -> Value {
      return std::ranges::all_of(input.values, [&](const auto& value) {
        return std::get<double>(*value) >= least && std::get<double>(*value) <= most;
      });
    };
  };
  return {.name = "threshold",
          .purpose = "Says whether all its numbers lie in a range",
          .takes = {Type::kNumber},
          .gives = Type::kBoolean,
          .parameters = {{"least", kNumber, "0", "of the range", 0, 1e6},
                         {"most", kNumber, "1000000", "of the range", 0, 1e6}},
          .make = make};
}

}  // namespace saccade::operators
