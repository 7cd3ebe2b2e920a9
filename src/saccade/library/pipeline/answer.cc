#include "saccade/library/pipeline/answer.h"

#include <numeric>

#include "saccade/base/text.h"
#include "saccade/base/words.h"

namespace saccade::pipeline {
namespace {

using Terms = std::set<std::string>;

Terms terms_in(const std::vector<std::string>& texts, operators::Type type) {
  Terms terms;
  for (const std::string& text : texts) {
    for (const std::string& term : type == operators::Type::kText ? words_of(text) : std::vector{plain_words(text)})
      terms.insert(term);
  }
  return terms;
}

std::vector<std::string> texts_of(const Mentions& mentions) {
  std::vector<std::string> texts;
  Terms seen;
  for (const Mention& mention : mentions) {
    if (seen.insert(mention.text).second) texts.push_back(mention.text);
  }
  return texts;
}

}  // namespace

Answer answer_of(const Verdict& verdict, operators::Type type) {
  if (const auto* mentions = std::get_if<Mentions>(verdict.value.get())) return terms_in(texts_of(*mentions), type);
  if (const auto* number = std::get_if<double>(verdict.value.get())) return *number;
  if (const auto* truth = std::get_if<bool>(verdict.value.get())) return *truth;
  if (const auto* vector = std::get_if<std::vector<float>>(verdict.value.get())) return *vector;
  return {};
}

Answer answer_from(const std::vector<std::string>& labels, operators::Type type) {
  using enum operators::Type;
  if (type != kNumber && type != kBoolean) return terms_in(labels, type);
  const std::string text = lower(join(labels, ","));
  if (const std::optional<double> number = to_number(text); number && type == kNumber) return *number;
  if (type == kBoolean && Terms{"true", "yes", "y", "1"}.contains(text)) return true;
  if (type == kBoolean && Terms{"false", "no", "n", "0", ""}.contains(text)) return false;
  throw Error("the label {} is not {}", quote(text), type == kNumber ? "a number, such as 0.5" : "yes or no");
}

double agreement(const Answer& a, const Answer& b) {
  const auto is_blank = [](const Answer& answer) {
    return std::visit([]<class Held>(const Held& held) { return held == Held(); }, answer);
  };
  if (is_blank(a) || is_blank(b) || a.index() != b.index()) return is_blank(a) && is_blank(b) ? 1 : 0;
  if (const auto* terms = std::get_if<Terms>(&a)) {
    const auto& others = std::get<Terms>(b);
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

output::Json json_of(const Verdict& verdict) {
  using output::Json;
  if (verdict.state == Verdict::kFailed) return Json::object({{"failed", verdict.failure}});
  if (const auto* mentions = std::get_if<Mentions>(verdict.value.get())) return texts_of(*mentions);
  if (const auto* number = std::get_if<double>(verdict.value.get())) return *number;
  if (const auto* truth = std::get_if<bool>(verdict.value.get())) return *truth;
  if (const auto* vector = std::get_if<std::vector<float>>(verdict.value.get()))
    return Json::object({{"dimensions", vector->size()}});
  return nullptr;
}

}  // namespace saccade::pipeline
