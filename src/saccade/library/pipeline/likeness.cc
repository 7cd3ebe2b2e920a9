#include "saccade/library/pipeline/likeness.h"

#include "saccade/library/features.h"
#include "saccade/library/pipeline/compiler.h"
#include "saccade/library/pipeline/publishing.h"

namespace saccade::pipeline {

std::map<int64_t, double> likeness_by(library::Library& library, Runner& runner, const std::string& name,
                                      const Path& query) {
  Registry registry(library);
  const Source source = version_in(registry, name, Version::State::kPublished).source;
  Plan plan = PipelineCompiler(registry.sources()).compile({&source, 1});
  Feature& feature = plan.features.front();
  if (plan.type_of(feature) != operators::Type::kVector)
    throw UsageError("{}: gives {}, and only a vector can say how alike two files are", name,
                     name_of(plan.type_of(feature)));
  feature.classes.clear();
  FeatureResult feature_result;
  const RunStats stats =
      runner.run({.plan = plan, .files = {{{.path = query}}}, .workers = 1, .receive = [&](Item& item) {
                    feature_result = item.feature_result(plan, 0);
                  }});
  if (!stats.unavailable.empty()) throw Error("{}", stats.unavailable.front());
  if (!feature_result.value) throw Error("{}", feature_result.failure.empty() ? "interrupted" : feature_result.failure);
  return library::likeness_to(library.database(), feature.name, feature.signature,
                              std::get<std::vector<float>>(*feature_result.value));
}

}  // namespace saccade::pipeline
