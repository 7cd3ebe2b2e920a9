#include "saccade/library/pipeline/runner.h"

#include "saccade/base/cpu_limit.h"
#include "saccade/base/thread_budget.h"
#include "saccade/base/trace.h"

namespace saccade::pipeline {
namespace {

/// Enough for every model of a plan to stay loaded.
constexpr size_t kIdleModelsPerWorker = 16;

/// The first that is as it was when it was added.
const library::Location* readable(const Item& item) {
  const auto found = std::ranges::find_if(item.copies, [](const library::Location& copy) {
    return copy.id == 0 || copy.presence() == library::Presence::kPresent;
  });
  return found != item.copies.end() ? &*found : nullptr;
}

/// One job under way. Its lock guards the items, the stats and the hooks.
class JobRun final : public FlowItems {
 public:
  JobRun(Runner& runner, const Job& job) : runner_(runner), job_(job), plan_(job.plan) {
    stats_.steps.resize(plan_.steps.size());
    for (const PlanStep& step : plan_.steps) works_.push_back(runner.work_of(step));
    for (const auto& copies : job.files) all_work_ += work_in(copies);
  }

  RunStats run(const FlowOptions& options) {
    const auto users = plan_.users();
    const auto is_gated = [&](size_t feature) { return !plan_.features[feature].classes.empty(); };
    Needs needs;
    for (size_t step = 0; step < plan_.steps.size(); ++step) {
      std::set<size_t> earlier(plan_.steps[step].inputs.begin(), plan_.steps[step].inputs.end());
      if (plan_.gate && step > *plan_.gate && std::ranges::any_of(users[step], is_gated)) earlier.insert(*plan_.gate);
      needs.emplace_back(earlier.begin(), earlier.end());
    }
    const Seconds start = real_clock().now();
    flow(needs, *this, options);
    stats_.elapsed = real_clock().now() - start;
    return stats_;
  }

  bool load(ItemId id) override {
    std::optional<Item> item = next();
    return item && items_.emplace(id, std::move(*item)).second;
  }
  bool applies(ItemId id, size_t step) override { return input_for(items_.at(id), step).has_value(); }
  std::function<void()> task(ItemId id, size_t step) override {
    return [this, &item = items_.at(id), step] {
      const Trace::Slice slice("pipelines", plan_.steps[step].name);
      perform(item, step);
    };
  }
  void unload(ItemId id) override {
    Item item = std::move(items_.extract(id).mapped());
    const std::scoped_lock lock(mutex_);
    done_work_ += work_in(item.copies);
    job_.receive(item);
    runner_.context().report({job_.stage, done_work_ / all_work_, std::format("{} of {}", ++done_, job_.files.size())});
  }

 private:
  static double work_in(const std::vector<library::Location>& copies) {
    return 2 + std::min<Seconds>(copies.front().duration, 10min).count();
  }

  std::optional<Item> next() {
    const std::scoped_lock lock(mutex_);
    if (next_ == job_.files.size() || runner_.stopped()) return std::nullopt;
    Item item = Item::of(plan_, job_.files[next_++]);
    job_.prepare(item);
    job_.advance(item, std::nullopt);
    return item;
  }

  /// Nothing if the step is not needed, or cannot run.
  std::optional<operators::Input> input_for(const Item& item, size_t step) {
    const std::scoped_lock lock(mutex_);
    if (runner_.stopped() || !item.needs(plan_, unavailable_, false).contains(step)) return std::nullopt;
    operators::Input input{.thumbnails = item.thumbnails};
    for (const size_t earlier : plan_.steps[step].inputs) {
      if (!input.values.emplace_back(item.outcomes[earlier].value)) return std::nullopt;
    }
    return input;
  }

  operators::Value run_remotely(const Item& item, size_t index, const Path& file) {
    const PlanStep& step = plan_.steps[index];
    if (step.kind->gives == operators::Type::kFrames) return operators::SampledFrames();
    std::unique_lock lock(mutex_);
    const std::string task = encode_task(plan_, item, index, file);
    lock.unlock();
    return value_in_reply(job_.remote->call(step, task), step.kind->gives);
  }

  /// Nothing if the file is away or the work was cut short.
  std::optional<Outcome> attempt(const Item& item, size_t step, operators::Input& input) {
    const bool reads_file = job_.remote != nullptr || plan_.steps[step].inputs.empty();
    const library::Location* const copy = reads_file ? readable(item) : &item.copies.front();
    if (copy == nullptr) return std::nullopt;
    input.file = copy->path;
    Loading::take();
    const Seconds start = real_clock().now();
    Outcome outcome;
    try {
      outcome.value = std::make_shared<const operators::Value>(
          job_.remote != nullptr ? run_remotely(item, step, input.file) : works_[step](input));
    } catch (const operators::Unavailable& error) {
      const std::scoped_lock lock(mutex_);
      if (!runner_.stopped() && unavailable_.insert(step).second)
        stats_.unavailable.push_back(std::format("{} cannot run: {}", plan_.steps[step].name, error.what()));
      return std::nullopt;
    } catch (const std::exception& error) {
      outcome.failure = std::format("{}: {}", plan_.steps[step].name, error.what());
    }
    const Loading::Cost loading = Loading::take();
    outcome.took = real_clock().now() - start - loading.time;
    if (runner_.stopped() || (reads_file && readable(item) != copy)) return std::nullopt;

    const std::scoped_lock lock(mutex_);
    RunStats::StepStats& sum = stats_.steps[step];
    sum = {sum.runs + 1,
           sum.failures + (outcome.value ? 0 : 1),
           sum.busy + *outcome.took,
           {sum.loading.time + loading.time, sum.loading.bytes + loading.bytes}};
    return outcome;
  }

  void perform(Item& item, size_t step) {
    constexpr Seconds kPause = 50ms;
    std::optional<operators::Input> input = input_for(item, step);
    std::optional<Outcome> outcome = input ? attempt(item, step, *input) : std::nullopt;
    for (int tries = 1; outcome && !outcome->value && tries < kMostTries; ++tries) {
      std::this_thread::sleep_for(tries * kPause);
      outcome = attempt(item, step, *input);
    }
    if (!outcome) return;
    const std::scoped_lock lock(mutex_);
    item.outcomes[step] = std::move(*outcome);
    job_.advance(item, step);
    release_frames(item);
  }

  void release_frames(Item& item) const {
    std::set<size_t> awaited;
    for (const size_t step : item.needs(plan_, unavailable_, true))
      awaited.insert(plan_.steps[step].inputs.begin(), plan_.steps[step].inputs.end());
    for (size_t step = 0; step < plan_.steps.size(); ++step) {
      if (plan_.steps[step].kind->gives == operators::Type::kFrames && !awaited.contains(step))
        item.outcomes[step].value.reset();
    }
  }

  Runner& runner_;
  const Job& job_;
  const Plan& plan_;
  std::vector<operators::Work> works_;
  std::map<ItemId, Item> items_;
  std::mutex mutex_;
  RunStats stats_;
  std::set<size_t> unavailable_;
  size_t next_ = 0, done_ = 0;
  double all_work_ = 0, done_work_ = 0;
};

}  // namespace

Runner::Runner(Context context, bool follow_cores)
    : context_(std::move(context)),
      follow_cores_(follow_cores),
      inference_(std::make_shared<inference::InferenceService>(
          inference::ServiceOptions{.most_idle_models = kIdleModelsPerWorker * context_.threads})) {}

const operators::Work& Runner::work_of(const PlanStep& step) {
  if (!works_.contains(step.signature)) works_[step.signature] = step.kind->make(step.settings, context_, inference_);
  return works_.at(step.signature);
}

RunStats Runner::run(const Job& job) {
  FlowOptions options = job.flow;
  options.most_workers = job.workers.value_or(context_.threads);
  if (follow_cores_ && !job.workers) {
    options.most_workers = std::max<int>(context_.threads, within_cpu_limit(std::thread::hardware_concurrency()));
    options.workers = usable_cores;
  }
  if (job.remote != nullptr) {
    const auto is_remote = [&](size_t step) { return job.plan.steps[step].kind->gives != operators::Type::kFrames; };
    options.apart.clear();
    // A pod runs one kind of step, so pods must be divided among the steps.
    if (options.allocation == Allocation::kShared) options.allocation = Allocation::kAdaptive;
    options.allotted = [&job, is_remote](size_t step, double workers) {
      if (is_remote(step)) job.remote->allot(job.plan.steps[step], workers);
    };
    // One may wait for the first worker.
    options.capacity = [&job](size_t step) { return std::max(job.remote->capacity(job.plan.steps[step]), 1); };
  }
  options.profiles.resize(job.plan.steps.size());
  for (size_t step = 0; const bool resident : job.plan.residents()) options.profiles[step++].resident = resident;
  RunStats stats = JobRun(*this, job).run(options);
  stats.workers = job.workers.value_or(context_.threads);
  return stats;
}

}  // namespace saccade::pipeline
