#include "saccade/library/pipeline/tuning.h"

#include "saccade/library/pipeline/answer.h"
#include "saccade/library/pipeline/compiler.h"
#include "saccade/media/endings.h"

namespace saccade::pipeline {
namespace {

class Tuner {
 public:
  Tuner(Runner& runner, const SourcesByName& published, const Source& source, const Examples& examples)
      : runner_(runner),
        compiler_(published),
        source_(source),
        base_(compiler_.compile({&source, 1})),
        type_(base_.type_of(base_.features[0])) {
    for (const auto& [file, labels] : examples) try {
        truths_[file] = answer_from(labels, type_);
      } catch (const Error& error) {
        throw Error("{}: {}", file.string(), error.what());
      }
  }

  Tuning run(const TuningOptions& options) {
    const auto choices = options.choices.empty() ? suggested() : options.choices;
    offer({}, true);
    for (int round = 1; round <= options.rounds && !runner_.stopped(); ++round) {
      for (const auto& [key, values] : choices) {
        for (const std::string& value : values) {
          Variant variant{tuning_.variants[tuning_.best].changes};
          variant.changes[key] = value;
          offer(std::move(variant), !options.choices.empty());
        }
      }
      if (!evaluate(std::format("Tuning, round {}", round))) break;
      const size_t before = tuning_.best;
      tuning_.best = choose_variant(tuning_.variants, before, options.tolerance);
      if (tuning_.best == before) break;
    }
    return tuning_;
  }

 private:
  [[nodiscard]] std::map<std::string, std::vector<std::string>> suggested() const {
    std::map<std::string, std::vector<std::string>> choices;
    const bool stills =
        std::ranges::all_of(truths_, [](const auto& truth) { return media::looks_like_picture(truth.first); });
    for (const auto& [name, step] : base_.features[0].steps) {
      for (const operators::Parameter& parameter : base_.steps[step].kind->parameters) {
        if (stills && (parameter.name == "every" || parameter.name == "frames")) continue;
        choices[name + "." + parameter.name] = parameter.variants;
      }
    }
    return choices;
  }

  /// One that was tried, or that an operator's suggestion makes unsound, is passed over.
  void offer(Variant variant, bool asked_for) try {
    Source source = source_;
    for (const auto& [key, value] : variant.changes) apply_overrides(source, {key + "=" + value});
    if (!signatures_.insert(compiler_.compile({&source, 1}).features[0].signature).second) return;
    untried_.push_back(std::move(source));
    tuning_.variants.push_back(std::move(variant));
  } catch (const Error&) {
    if (asked_for) throw;
  }

  /// False if it was cut short.
  bool evaluate(const std::string& stage) {
    const Plan plan = compiler_.compile(std::exchange(untried_, {}));
    // With one worker, a step's cost does not depend on what ran beside it.
    Job job{.plan = plan, .stage = stage, .workers = 1};
    for (const auto& [file, truth] : truths_) job.files.push_back({{.path = file}});
    job.prepare = [&](Item& item) {
      for (size_t step = 0; step < plan.steps.size(); ++step)
        item.outcomes[step] = known_[{item.copies[0].path, plan.steps[step].signature}];
    };
    std::vector<Item> items;
    job.receive = [&](Item& item) {
      for (size_t step = 0; step < plan.steps.size(); ++step) {
        if (plan.steps[step].kind->gives == operators::Type::kFrames) item.outcomes[step].value.reset();
        Outcome& known = known_[{item.copies[0].path, plan.steps[step].signature}];
        if (!known.took) known = item.outcomes[step];
        item.outcomes[step].took = known.took;
      }
      items.push_back(std::move(item));
    };
    const RunStats stats = runner_.run(job);

    const size_t first = tuning_.variants.size() - plan.features.size();
    if (runner_.stopped() && first == 0) throw Error("interrupted");
    if (runner_.stopped()) {
      tuning_.variants.resize(first);
      return false;
    }
    for (size_t feature = 0; feature < plan.features.size(); ++feature)
      judge(plan, feature, items, tuning_.variants[first + feature]);
    if (const std::string& failure = tuning_.variants.front().failure; !failure.empty())
      throw Error("{}", stats.unavailable.empty() ? failure : stats.unavailable.front());
    return true;
  }

  void judge(const Plan& plan, size_t feature, const std::vector<Item>& items, Variant& variant) const {
    std::vector<Answer> answers;
    for (const Item& item : items) {
      const FeatureResult feature_result = item.feature_result(plan, feature);
      if (feature_result.state == FeatureResult::kFailed) variant.failure = feature_result.failure;
      if (feature_result.state == FeatureResult::kPending) variant.failure = "it cannot run";
      answers.push_back(answer_of(feature_result, type_));
      variant.cost += item.cost(plan, feature) / items.size();
    }
    const auto truth = [&](size_t index) -> const Answer& { return truths_.at(items[index].copies[0].path); };
    for (size_t index = 0; index < items.size(); ++index) {
      Answer answer = answers[index];
      double nearest = -1;
      for (size_t other = 0; type_ == operators::Type::kVector && other < items.size(); ++other) {
        const double likeness = agreement(answers[index], answers[other]);
        if (other != index && likeness > nearest) std::tie(nearest, answer) = std::pair(likeness, truth(other));
      }
      variant.score += agreement(answer, truth(index)) / items.size();
    }
  }

  Runner& runner_;
  PipelineCompiler compiler_;
  const Source& source_;
  Plan base_;
  operators::Type type_;
  std::map<Path, Answer> truths_;
  Tuning tuning_;
  std::vector<Source> untried_;  ///< The last of the variants.
  std::set<std::string> signatures_;
  std::map<std::pair<Path, std::string>, Outcome> known_;
};

}  // namespace

size_t choose_variant(std::span<const Variant> variants, size_t current, double tolerance) {
  constexpr double kClearlyCheaper = 0.87;  // smaller gains are lost in the noise
  double top = 0;
  for (const Variant& variant : variants) top = std::max(top, variant.failure.empty() ? variant.score : 0);
  if (top == 0) return current;
  const auto price = [&](const Variant& variant) {
    if (!variant.failure.empty() || variant.score + tolerance + 1e-9 < top) return Seconds::max();
    return variant.cost * (&variant == &variants[current] ? kClearlyCheaper : 1);
  };
  return std::ranges::min_element(variants, {}, price) - variants.begin();
}

Tuning tune(Runner& runner, const SourcesByName& published, const Source& source, const Examples& examples,
            const TuningOptions& options) {
  return Tuner(runner, published, source, examples).run(options);
}

}  // namespace saccade::pipeline
