#include "saccade/library/pipeline/profile.h"

#include <unistd.h>

#include "saccade/library/pipeline/sharing.h"
#include "saccade/library/pipeline/stored_results.h"

namespace saccade::pipeline {
namespace {

using output::Json;
using output::rounded;

/// A few that are there, and together not long; or else the shortest.
std::vector<std::vector<library::Location>> profiling_sample(store::Database& database) {
  constexpr size_t kMostFiles = 6;
  Seconds left = 3min;
  std::vector<std::vector<library::Location>> sample, shortest;
  for (const std::vector<library::Location>& copies : contents_of(database)) {
    const library::Location& file = copies.front();
    const bool wanted =
        file.duration <= left || (sample.empty() && (shortest.empty() || file.duration < shortest[0][0].duration));
    if (!wanted || file.presence() != library::Presence::kPresent) continue;
    if (file.duration > left) {
      shortest = {copies};
      continue;
    }
    left -= file.duration;
    sample.push_back(copies);
    if (sample.size() == kMostFiles) break;
  }
  return sample.empty() ? shortest : sample;
}

/// The latest record in one of the profiles' lists that has this signature, or null.
Json recorded(std::span<const Version> versions, const char* list, const std::string& signature) {
  Json found;
  for (const Version& version : versions) {
    for (const Json& record : version.profile.value(list, Json::array())) {
      if (record.value("signature", "") == signature) found = record;
    }
  }
  return found;
}

std::string pair_signature(const PlanStep& a, const PlanStep& b) {
  return std::min(a.signature, b.signature) + std::max(a.signature, b.signature);
}

class Profiler {
 public:
  Profiler(library::Library& library, Runner& runner, const Plan& plan, std::span<const Version> known)
      : database_(library.database()), runner_(runner), plan_(plan), known_(known) {}

  Json run() {
    measure_sample();
    Json json{{"files", items_.size()},
              {"duration", 0},
              {"seconds_per_file", 0},
              {"steps", Json::array()},
              {"sharing", Json::array()}};
    if (items_.empty()) return json;
    Seconds duration{}, cost{};
    for (const Item& item : items_) {
      duration += item.copies.front().duration;
      cost += item.cost(plan_, 0);
    }
    json.update({{"duration", rounded(duration)}, {"seconds_per_file", rounded(cost / items_.size())}});

    const auto users = plan_.users();
    std::vector<std::pair<size_t, size_t>> pairs;
    for (size_t step = 0; step < plan_.steps.size(); ++step) {
      if (users[step].front() != 0) continue;
      json["steps"].push_back(step_record(step));
      for (size_t other = 0; other < plan_.steps.size(); ++other) {
        const bool is_new = other > step || users[other].front() != 0;
        if (is_new && plan_.steps[step].kind->heavy && plan_.steps[other].kind->heavy) pairs.emplace_back(step, other);
      }
    }
    SharingTrial trial(runner_, plan_, items_);
    for (size_t done = 0; done < pairs.size() && !runner_.stopped(); ++done) {
      runner_.context().report(
          {"Trying models side by side", 1.0 * done / pairs.size(), std::format("{} of {}", done, pairs.size())});
      if (Json record = sharing_record(trial, pairs[done].first, pairs[done].second); !record.is_null())
        json["sharing"].push_back(std::move(record));
    }
    return json;
  }

 private:
  void measure_sample() {
    Job job{.plan = plan_, .stage = "Profiling", .files = profiling_sample(database_), .workers = 1};
    job.prepare = [&](Item& item) {
      std::fill(item.wanted.begin() + 1, item.wanted.end(), false);
      recall_results(database_, plan_, item);
    };
    job.advance = [&](Item& item, std::optional<size_t> step) {
      if (step) keep_result(database_, plan_, item, *step);
    };
    job.receive = [&](Item& item) { items_.push_back(std::move(item)); };
    stats_ = runner_.run(job);
    if (!stats_.unavailable.empty()) throw Error("{}", stats_.unavailable.front());
    const auto failed = [&](const Item& item) { return item.feature_result(plan_, 0).state == FeatureResult::kFailed; };
    if (items_.size() > 1 && std::ranges::all_of(items_, failed))
      throw Error("it failed on every file of a sample; {}", items_.front().feature_result(plan_, 0).failure);
  }

  [[nodiscard]] Json step_record(size_t index) const {
    const PlanStep& step = plan_.steps[index];
    Seconds cost{};
    for (const Item& item : items_) cost += item.outcomes[index].took.value_or(0s);
    const Loading::Cost& loading = stats_.steps[index].loading;
    Json record = recorded(known_, "steps", step.signature);
    if (record.is_null() || stats_.steps[index].runs > 0)
      record = {{"loading_seconds", rounded(loading.time)}, {"memory_bytes", std::max<int64_t>(0, loading.bytes)}};
    record.update({{"name", step.name},
                   {"signature", step.signature},
                   {"runs", stats_.steps[index].runs},
                   {"seconds_per_file", rounded(cost.count() / items_.size(), 5)}});
    return record;
  }

  /// Null if it cannot be measured.
  Json sharing_record(SharingTrial& trial, size_t first, size_t second) const {
    constexpr double kAsGoodAsTurns = 0.85;  // 1, less the noise of so short a trial
    const PlanStep &a = plan_.steps[first], &b = plan_.steps[second];
    Json record = recorded(known_, "sharing", pair_signature(a, b));
    if (record.is_null()) {
      std::optional<double> gain = trial.gain(first, second);
      if (!gain) return record;
      if (*gain < kAsGoodAsTurns) gain = std::max(gain, SharingTrial(runner_, plan_, items_).gain(first, second));
      const int64_t bytes =
          step_record(first).value("memory_bytes", int64_t{0}) + step_record(second).value("memory_bytes", int64_t{0});
      const bool fits = bytes < sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE) / 2;
      record = {{"signature", pair_signature(a, b)},
                {"gain", rounded(*gain, 2)},
                {"fits_in_memory", fits},
                {"can_share", fits && *gain >= kAsGoodAsTurns}};
    }
    record["steps"] = {a.name, b.name};
    return record;
  }

  store::Database& database_;
  Runner& runner_;
  const Plan& plan_;
  std::span<const Version> known_;
  std::vector<Item> items_;
  RunStats stats_;
};

}  // namespace

Json profile(library::Library& library, Runner& runner, const Plan& plan, std::span<const Version> known) {
  return Profiler(library, runner, plan, known).run();
}

FlowOptions flow_options(const Plan& plan, std::span<const Version> versions) {
  constexpr double kLeastCost = 1e-3;
  FlowOptions options{.profiles = std::vector<StepProfile>(plan.steps.size())};
  for (size_t step = 0; step < plan.steps.size(); ++step) {
    if (const Json record = recorded(versions, "steps", plan.steps[step].signature); !record.is_null())
      options.profiles[step].expected = Seconds(std::max(kLeastCost, record.value("seconds_per_file", 0.0)));
    for (size_t other = 0; other < step && plan.steps[step].kind->heavy; ++other) {
      const Json record = recorded(versions, "sharing", pair_signature(plan.steps[step], plan.steps[other]));
      if (!record.is_null() && !record.value("can_share", true)) options.apart.emplace_back(other, step);
    }
  }
  return options;
}

}  // namespace saccade::pipeline
