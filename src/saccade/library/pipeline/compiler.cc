#include "saccade/library/pipeline/compiler.h"

#include "saccade/base/config/yaml_field.h"
#include "saccade/base/text.h"
#include "saccade/library/fields.h"
#include "saccade/library/operators/catalogue.h"
#include "saccade/library/operators/coarse_class.h"

namespace saccade::pipeline {
namespace {

using config::Field;
using operators::Type;

constexpr size_t kMostSteps = 256, kDeepestNesting = 8;

std::string signature_of(const std::string& facts) { return sha256(facts).substr(0, 16); }

/// Gives a fault at a line the name of its file.
auto within(const Source& source, const auto& work) {
  try {
    return work(Field::parse(source.yaml));
  } catch (const config::SettingsError& error) {
    throw Error("{}:{}: {}", source.origin, error.line, error.what());
  }
}

std::string cycle_text(const std::vector<std::string>& path, const std::string& again) {
  return join({std::ranges::find(path, again), path.end()}, " -> ") + " -> " + again;
}

/// None if they cannot be told beforehand.
std::vector<std::string> classes_given_by(const PlanStep& step) {
  if (step.kind->name == "class") return {operators::kCoarseClasses.begin(), operators::kCoarseClasses.end()};
  if (step.kind->name != "classify" && step.kind->name != "objects") return {};
  std::vector<std::string> classes = inference::find_model(step.settings.text("model")).manifest.classes;
  std::ranges::transform(classes, classes.begin(), library::tag_of);
  return classes;
}

bool sets_sampler(const Source& source, const Overrides& more) {
  const auto is_samplers = [](const auto& change) { return change.first.starts_with("sampler."); };
  return std::ranges::any_of(source.overrides, is_samplers) || std::ranges::any_of(more, is_samplers) ||
         within(source, [](const Field& top) { return static_cast<bool>(top["steps"]["sampler"]); });
}

void check_inputs(const Field& step, const operators::Kind& kind,
                  const std::vector<std::pair<std::string, Type>>& inputs) {
  std::vector<std::string> accepted;
  std::ranges::transform(kind.takes, std::back_inserter(accepted), operators::name_of);
  for (const auto& [name, type] : inputs) {
    if (kind.takes.empty()) step.fail(std::format("{} reads the file, and takes nothing from '{}'", kind.name, name));
    if (std::ranges::count(kind.takes, type) == 0)
      step.fail(std::format("{} takes {}, but '{}' gives {}", kind.name, join(accepted, " or "), name, name_of(type)));
  }
  if (!kind.takes.empty() && inputs.empty())
    step.fail(std::format("needs 'from', to name a step that gives {}", join(accepted, " or ")));
  if (std::ranges::count(inputs, Type::kFrames, &std::pair<std::string, Type>::second) > 1)
    step.fail("takes frames from one step only");
}

}  // namespace

/// Adds one pipeline to a plan, with those inside it.
class PipelineCompiler::Expansion {
 public:
  Expansion(PipelineCompiler& compiler, Plan& plan) : compiler_(compiler), plan_(plan) {}

  Feature feature_of(const Source& source) {
    feature_ = {.name = source.name};
    within(source, [&](const Field& top) {
      for (const std::string& name : top["for"].list())
        feature_.classes.insert(checked_class(top["for"], library::tag_of(name)));
      feature_.output = expand(source, {}, true);
      if (plan_.type_of(feature_) == Type::kFrames) top["steps"].fail("end in frames, which are no feature");
      if (top["description"]) feature_.description = top["description"].written();
    });
    std::string facts = plan_.steps[feature_.output].signature;
    for (const std::string& name : feature_.classes) facts += " " + plan_.steps[*plan_.gate].signature + name;
    feature_.signature = signature_of(facts);
    return feature_;
  }

  const Source* named(const std::string& name) const {
    if (compiler_.published_.contains(name)) return &compiler_.published_.at(name);
    return built_in().contains(name) ? &built_in().at(name) : nullptr;
  }

 private:
  /// Adds the step outside a pipeline that gives it its frames.
  using Frames = std::function<size_t()>;
  /// One pipeline, while its steps are being added.
  struct Scope {
    const Source& source;
    const Field& steps;
    Frames frames;     ///< If any, in place of its sampler.
    bool own = false;  ///< Its files belong to the feature, and not to another published pipeline.
    std::map<std::string, size_t> added;
    std::set<std::string> used;
    std::vector<std::string> path;
  };
  struct Layer {
    const Overrides& overrides;
    bool own = false;
    std::set<std::string> used;
  };

  std::string checked_class(const Field& field, const std::string& name) const {
    if (!plan_.gate) field.fail("the pipeline that gives the class must be for all");
    const PlanStep& gate = plan_.steps[*plan_.gate];
    if (gate.kind->gives != Type::kTags) field.fail(std::format("the pipeline '{}' must give tags", kClassPipeline));
    const std::vector<std::string> known = classes_given_by(gate);
    if (!known.empty() && std::ranges::count(known, name) == 0)
      field.fail(std::format("{} is no class; {}", quote(name),
                             config::suggestion(name, std::vector<std::string_view>(known.begin(), known.end()))));
    return name;
  }

  /// Only a whole feature can be skipped, so it must be for no more classes than a pipeline inside it.
  void check_classes(const Field& field, const Source& inner) const {
    std::vector<std::string> classes = within(inner, [](const Field& top) { return top["for"].list(); });
    std::ranges::transform(classes, classes.begin(), library::tag_of);
    std::ranges::sort(classes);
    if (!classes.empty() && (feature_.classes.empty() || !std::ranges::includes(classes, feature_.classes)))
      field.fail(std::format("{} is only for some classes, so {} needs 'for: [{}]' too", inner.name, feature_.name,
                             join(classes, ", ")));
  }

  size_t with_overrides(const Overrides& overrides, bool own, const std::function<size_t()>& work) {
    layers_.push_back({overrides, own});
    const size_t output = work();
    for (const auto& [key, change] : overrides) {
      if (layers_.back().used.contains(key)) continue;
      const std::vector<std::string_view> known(keys_.begin(), keys_.end());
      throw UsageError("{}: no step has such a parameter{}", quote(key),
                       known.empty() ? "" : "; " + config::suggestion(key, known));
    }
    layers_.pop_back();
    return output;
  }

  size_t expand(const Source& source, const Frames& frames, bool own) {
    pipelines_.push_back(source.origin);
    const size_t output = with_overrides(source.overrides, own, [&] {
      return within(source, [&](const Field& top) {
        top.allow({"version", "name", "description", "for", "steps"});
        if (top["version"].whole(1, 1, 1'000'000) > 1)
          top["version"].fail("is of a later Saccade's format; this one reads 1");
        const Field steps = top.required("steps");
        Scope scope{source, steps, frames, own};
        return output_of(scope);
      });
    });
    pipelines_.pop_back();
    return output;
  }

  size_t output_of(Scope& scope) {
    const std::vector<Field> steps = scope.steps.entries();
    if (steps.empty()) scope.steps.fail("there must be at least one");
    for (const Field& step : steps) add_named(scope, lower(step.name()), step);
    std::vector<std::string> ends;
    for (const Field& step : steps) {
      if (!scope.used.contains(lower(step.name()))) ends.push_back(lower(step.name()));
    }
    if (ends.size() > 1)
      scope.steps.fail(
          std::format("a pipeline yields one feature, but no step takes from any of {}", join(ends, ", ")));
    return scope.added.at(ends.front());
  }

  size_t add_named(Scope& scope, const std::string& name, const Field& asker) {
    if (scope.added.contains(name)) return scope.added.at(name);
    if (std::ranges::count(scope.path, name) > 0) asker.fail("the steps form a cycle: " + cycle_text(scope.path, name));
    if (name == "sampler" && scope.frames) return scope.added[name] = scope.frames();
    const Field step = scope.steps[name];
    if (!step && name != "sampler") {
      const std::vector<Field> all = scope.steps.entries();
      std::vector<std::string_view> known{"sampler"};
      for (const Field& other : all) known.push_back(other.name());
      asker.fail(std::format("there is no step {}; {}", quote(name), config::suggestion(name, known)));
    }
    if (!is_name(name)) step.fail(kNameRule);
    if (++count_ > kMostSteps)
      step.fail(std::format("is over the limit of {} steps, counting those inside others", kMostSteps));

    scope.path.push_back(name);
    const std::string use = step["use"] ? step["use"].written() : name;
    const operators::Kind* const kind = step["pipeline"] ? nullptr : operators::find_kind(lower(use));
    const size_t index = kind != nullptr ? add_operator(scope, name, step, *kind) : add_pipeline(scope, step, use);
    scope.path.pop_back();
    feature_.steps.emplace(name, index);
    return scope.added[name] = index;
  }

  std::vector<size_t> inputs_of(Scope& scope, const Field& step, const operators::Kind& kind, bool needs_frames) {
    std::vector<size_t> inputs;
    std::vector<std::pair<std::string, Type>> types;
    const auto take = [&](const std::string& name) {
      scope.used.insert(name);
      const size_t input = add_named(scope, name, step);
      if (std::ranges::count(inputs, input) > 0) return;
      inputs.push_back(input);
      types.emplace_back(name, plan_.steps[input].kind->gives);
      needs_frames = needs_frames && types.back().second != Type::kFrames;
    };
    for (const std::string& name : step["from"].list()) take(lower(name));
    if (needs_frames) take("sampler");
    check_inputs(step, kind, types);
    std::ranges::sort(inputs, {}, [&](size_t input) { return plan_.steps[input].signature; });
    return inputs;
  }

  ParameterReader::Reading read_parameter(const Scope& scope, const std::string& key, const Field& step,
                                          const operators::Parameter& parameter) {
    keys_.insert(key);
    const Layer* outermost = nullptr;
    for (Layer& layer : layers_) {
      layer.used.insert(key);
      if (outermost == nullptr && layer.overrides.contains(key)) outermost = &layer;
    }
    const Field field = step[parameter.name];
    if (outermost == nullptr && !field && !parameter.usual)
      step.fail(std::format("needs '{}': {}. Write it in the step, or add --set {}=...", parameter.name,
                            parameter.meaning, key));
    ParameterReader::Reading reading;
    if (outermost != nullptr) {
      try {
        reading = compiler_.parameters_.read(parameter, outermost->overrides.at(key));
      } catch (const Error& error) {
        throw UsageError("{}: {}", key, error.what());
      }
    } else {
      const Override written =
          field ? Override{field.values(), scope.source.place, field.is_list()} : Override{{*parameter.usual}};
      reading = field.blamed([&] { return compiler_.parameters_.read(parameter, written); });
    }
    if (outermost != nullptr ? outermost->own : scope.own) feature_.files.merge(reading.files);
    return reading;
  }

  size_t add_operator(Scope& scope, const std::string& name, const Field& field, const operators::Kind& kind) {
    std::vector<std::string_view> keys{"use", "from"};
    for (const operators::Parameter& parameter : kind.parameters) keys.push_back(parameter.name);
    field.allow(keys);
    PlanStep step{name, &kind, {}, inputs_of(scope, field, kind, kind.takes_frames())};
    std::string facts = std::format("{} {}\n", kind.name, kind.version);
    for (const size_t input : step.inputs) facts += plan_.steps[input].signature;
    for (const operators::Parameter& parameter : kind.parameters) {
      ParameterReader::Reading reading = read_parameter(scope, name + "." + parameter.name, field, parameter);
      if (parameter.outdates_results || reading.identity != parameter.usual)
        facts += std::format("\n{} {} {}", parameter.name, reading.identity.size(), reading.identity);
      step.settings[parameter.name] = std::move(reading.values);
    }
    step.signature = signature_of(facts);

    std::vector<PlanStep>& steps = plan_.steps;
    if (const auto same = std::ranges::find(steps, step.signature, &PlanStep::signature); same != steps.end())
      return same - steps.begin();
    field.blamed([&] { return kind.make(step.settings, {}, {}); });
    for (int number = 2; std::ranges::count(steps, step.name, &PlanStep::name) > 0; ++number)
      step.name = std::format("{}-{}", name, number);
    steps.push_back(std::move(step));
    return steps.size() - 1;
  }

  Source inner_source(const Scope& scope, const Field& field, const std::string& written) {
    if (const Source* known = named(lower(written))) return *known;
    if (is_name(lower(written))) {
      std::vector<std::string_view> known;
      for (const operators::Kind& kind : operators::kinds()) known.push_back(kind.name);
      for (const auto& [name, source] : compiler_.published_) known.push_back(name);
      field.fail(
          std::format("{} is no operator or pipeline; {}", quote(written), config::suggestion(lower(written), known)));
    }
    const Place& place = scope.source.place;
    const Path original = place.original(written);
    if (scope.own && is_regular_file(place.actual(original))) feature_.files[original] = place.actual(original);
    return field.blamed([&] { return read_source(original, place.root); });
  }

  size_t add_pipeline(Scope& scope, const Field& field, const std::string& use) {
    if (field["pipeline"] && field["use"]) field.fail("has both 'use' and 'pipeline'");
    const std::string written = field["pipeline"] ? field["pipeline"].written() : use;
    const Source inner = inner_source(scope, field, written);
    if (std::ranges::count(pipelines_, inner.origin) > 0)
      field.fail("the pipelines form a cycle: " + cycle_text(pipelines_, inner.origin));
    if (pipelines_.size() >= kDeepestNesting)
      field.fail(std::format("is over the limit of {} pipelines inside each other", kDeepestNesting));

    Overrides overrides;
    for (const Field& entry : field.entries()) {
      const std::string key = lower(entry.name());
      if (key != "use" && key != "pipeline" && key != "from")
        overrides[key] = {entry.values(), scope.source.place, entry.is_list()};
    }
    check_classes(field, inner);
    Frames frames;
    if (field["from"] || ((scope.frames || scope.steps["sampler"]) && !sets_sampler(inner, overrides))) {
      frames = [&] {
        return within(scope.source, [&](const Field&) {
          return inputs_of(scope, field, {.name = inner.name, .takes = {Type::kFrames}}, !field["from"]).front();
        });
      };
    }
    const std::optional<size_t> given = field["from"] ? std::optional(frames()) : std::nullopt;
    try {
      const bool own = scope.own && !compiler_.published_.contains(lower(written));
      const size_t output = with_overrides(overrides, scope.own, [&] { return expand(inner, frames, own); });
      if (given && !plan_.lineage(output).contains(*given)) field.fail(inner.name + " takes no frames");
      return output;
    } catch (const UsageError& error) {
      field.fail(error.what());
    }
  }

  PipelineCompiler& compiler_;
  Plan& plan_;
  Feature feature_;
  std::vector<Layer> layers_;  ///< The outermost first.
  std::vector<std::string> pipelines_;
  std::set<std::string> keys_;
  size_t count_ = 0;
};

std::optional<Plan> PipelineCompiler::try_compile(const Source& source) try {
  return compile({&source, 1});
} catch (const Error&) {
  return std::nullopt;
}

Plan PipelineCompiler::compile(std::span<const Source> sources) {
  Plan plan;
  const auto is_gated = [](const Source& source) {
    return within(source, [](const Field& top) { return !top["for"].list().empty(); });
  };
  if (std::ranges::any_of(sources, is_gated)) {
    Expansion expansion(*this, plan);
    plan.gate = expansion.feature_of(*expansion.named(kClassPipeline)).output;
  }
  for (const Source& source : sources) plan.features.push_back(Expansion(*this, plan).feature_of(source));
  return plan;
}

}  // namespace saccade::pipeline
