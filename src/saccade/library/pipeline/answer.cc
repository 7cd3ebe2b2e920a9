#include "saccade/library/pipeline/answer.h"

#include <numeric>

#include "saccade/base/text.h"
#include "saccade/base/words.h"

namespace saccade::pipeline {
namespace {

using TermSet = std::set<std::string>;

TermSet terms_in(const std::vector<std::string>& texts, operators::Type type) {
  TermSet terms;
  for (const std::string& text : texts) {
    for (const std::string& term : type == operators::Type::kText ? words_of(text) : std::vector{plain_words(text)})
      terms.insert(term);
  }
  return terms;
}

std::vector<std::string> texts_of(const Mentions& mentions) {
  std::vector<std::string> texts;
  TermSet seen;
  for (const Mention& mention : mentions) {
    if (seen.insert(mention.text).second) texts.push_back(mention.text);
  }
  return texts;
}

}  // namespace

Answer answer_of(const FeatureResult& feature_result, operators::Type type) {
  if (const auto* mentions = std::get_if<Mentions>(feature_result.value.get()))
    return terms_in(texts_of(*mentions), type);
  if (const auto* number = std::get_if<double>(feature_result.value.get())) return *number;
  if (const auto* truth = std::get_if<bool>(feature_result.value.get())) return *truth;
  if (const auto* vector = std::get_if<std::vector<float>>(feature_result.value.get())) return *vector;
  return {};
}

Answer answer_from(const std::vector<std::string>& labels, operators::Type type) {
  using enum operators::Type;
  if (type != kNumber && type != kBoolean) return terms_in(labels, type);
  const std::string text = lower(join(labels, ","));
  if (const std::optional<double> number = to_number(text); number && type == kNumber) return *number;
  if (type == kBoolean && TermSet{"true", "yes", "y", "1"}.contains(text)) return true;
  if (type == kBoolean && TermSet{"false", "no", "n", "0", ""}.contains(text)) return false;
  throw Error("the label {} is not {}", quote(text), type == kNumber ? "a number, such as 0.5" : "yes or no");
}

double agreement(const Answer& a, const Answer& b) {
  const auto is_blank = [](const Answer& answer) {
    return std::visit([]<class Held>(const Held& held) { return held == Held(); }, answer);
  };
  if (is_blank(a) || is_blank(b) || a.index() != b.index()) return is_blank(a) && is_blank(b) ? 1 : 0;
  if (const auto* terms = std::get_if<TermSet>(&a)) {
    const auto& others = std::get<TermSet>(b);
    return 2.0 * std::ranges::count_if(*terms, [&](const std::string& term) { return others.contains(term); }) /
           (terms->size() + others.size());
  }
  if (const auto* number = std::get_if<double>(&a))
    return std::max(0.0, std::min(*number, std::get<double>(b)) / std::max(*number, std::get<double>(b)));
  if (const auto* vector = std::get_if<std::vector<float>>(&a)) {
    const auto& other = std::get<std::vector<float>>(b);
    if (vector->size() != other.size()) return 0;
    return std::clamp(std::inner_product(vector->begin(), vector->end(), other.begin(), 0.0), 0.0, 1.0);
  }
  return 1;
}

output::Json json_of(const FeatureResult& feature_result) {
  using output::Json;
  if (feature_result.state == FeatureResult::kFailed) return Json::object({{"failed", feature_result.failure}});
  if (const auto* mentions = std::get_if<Mentions>(feature_result.value.get())) return texts_of(*mentions);
  if (const auto* number = std::get_if<double>(feature_result.value.get())) return *number;
  if (const auto* truth = std::get_if<bool>(feature_result.value.get())) return *truth;
  if (const auto* vector = std::get_if<std::vector<float>>(feature_result.value.get()))
    return Json::object({{"dimensions", vector->size()}});
  return nullptr;
}

}  // namespace saccade::pipeline
