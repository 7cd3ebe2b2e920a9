#include "saccade/library/pipeline/likeness.h"

#include "saccade/library/features.h"
#include "saccade/library/pipeline/planner.h"
#include "saccade/library/pipeline/publishing.h"

namespace saccade::pipeline {

std::map<int64_t, double> likeness_by(library::Library& library, Runner& runner, const std::string& name,
                                      const Path& query) {
  Registry registry(library);
  const Source source = version_in(registry, name, Version::State::kPublished).source;
  Plan plan = Planner(registry.shelf()).plan({&source, 1});
  Feature& feature = plan.features.front();
  if (plan.type_of(feature) != operators::Type::kVector)
    throw UsageError("{}: gives {}, and only a vector can say how alike two files are", name,
                     name_of(plan.type_of(feature)));
  feature.classes.clear();
  Verdict verdict;
  const Tally tally = runner.run({.plan = plan, .files = {{{.path = query}}}, .workers = 1, .receive = [&](Item& item) {
                                    verdict = item.verdict(plan, 0);
                                  }});
  if (!tally.unavailable.empty()) throw Error("{}", tally.unavailable.front());
  if (!verdict.value) throw Error("{}", verdict.failure.empty() ? "interrupted" : verdict.failure);
  return library::likeness_to(library.database(), feature.name, feature.signature,
                              std::get<std::vector<float>>(*verdict.value));
}

}  // namespace saccade::pipeline
