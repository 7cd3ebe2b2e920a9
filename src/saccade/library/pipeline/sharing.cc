#include "saccade/library/pipeline/sharing.h"

#include <future>

#include "saccade/base/clock.h"
#include "saccade/library/operators/pixels.h"
#include "saccade/media/skim.h"

namespace saccade::pipeline {
namespace {

/// The mean time of as many runs as fill a moment, without loading.
Seconds pace_of(const std::function<void()>& run) {
  constexpr Seconds kMoment = 0.12s;
  Seconds spent{};
  int runs = 0;
  for (Loading::take(); spent < kMoment; ++runs) {
    const Seconds start = real_clock().now();
    run();
    spent += std::max<Seconds>(10us, real_clock().now() - start - Loading::take().time);
  }
  return spent / runs;
}

}  // namespace

std::optional<operators::Input> SharingTrial::input_for(size_t step) {
  using operators::Value;
  constexpr int kLines = 720;
  const operators::Kind& kind = *plan_.steps[step].kind;
  if (kind.takes_frames()) {
    if (!frame_) {
      const Frame frame = operators::shrunk(media::skim(sample_.front().copies.front().path, 2).frames.back(), kLines);
      frame_ = std::make_shared<const Value>(operators::SampledFrames{{frame}, frame.size});
    }
    return operators::Input{.values = {frame_}};
  }
  // A model that no file has needed yet is not fetched for this.
  const auto busy = std::ranges::find_if(sample_, [&](const Item& item) {
    const auto* const found = std::get_if<Mentions>(item.outcomes[step].value.get());
    return found != nullptr && !found->empty();
  });
  if (busy == sample_.end()) return std::nullopt;
  const Mentions line{std::get<Mentions>(*busy->outcomes[step].value).front()};
  return operators::Input{busy->copies.front().path,
                          {std::make_shared<const Value>(line)},
                          std::min<Seconds>(line[0].span.start + 3s, 30s)};
}

const std::optional<SharingTrial::Workload>& SharingTrial::workload(size_t step) {
  const auto [place, fresh] = workloads_.try_emplace(step);
  try {
    if (const std::optional<operators::Input> input = fresh ? input_for(step) : std::nullopt) {
      const auto run = [&work = runner_.work_of(plan_.steps[step]), input] { work(*input); };
      place->second = {run, pace_of(run)};
    }
  } catch (const Error&) {
    place->second.reset();  // a run will tell of it
  }
  return place->second;
}

std::optional<double> SharingTrial::gain(size_t first, size_t second) {
  if (runner_.context().threads < 2 || !workload(first) || !workload(second)) return std::nullopt;
  std::atomic<int> measured = 0;
  const auto beside_the_other = [&](const Workload& own) {
    try {
      const double share = own.alone / pace_of(own.run);
      for (++measured; measured < 2;) own.run();
      return share;
    } catch (const std::exception&) {
      measured = 2;
      return -2.0;
    }
  };
  std::future<double> other = std::async(std::launch::async, beside_the_other, *workload(second));
  const double own = beside_the_other(*workload(first));
  return std::clamp(own + other.get(), 0.0, 2.0);
}

}  // namespace saccade::pipeline
