#include "saccade/fleet/profiling.h"

#include <unistd.h>

#include <format>
#include <nlohmann/json.hpp>
#include <random>

#include "saccade/base/cache.h"
#include "saccade/base/clock.h"
#include "saccade/fleet/protocol.h"

namespace saccade::fleet {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Profile::Edge, shape, bytes, coding_seconds)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Profile, unit_seconds, edges, output_sizes, output_bytes)

namespace {

/// Patches, waves and grain, whose features compress about as a photograph's do.
inference::Tensor sample_input(const Package& package) {
  const auto [width, height] = package.size;
  const inference::InputContract& contract = package.contract;
  inference::Tensor input{{1, contract.planes(), height, width}};
  std::minstd_rand random(1);
  std::uniform_real_distribution<float> grain(-0.03F, 0.03F);
  for (int channel = 0; channel < 3; ++channel) {
    for (int y = 0; y < height; ++y) {
      for (int x = 0; x < width; ++x) {
        const float shade = 0.3F + 0.1F * ((x / 37 + y / 23 + channel) % 4) + 0.1F * std::sin(x * y / 900.0F);
        input.values.push_back(((shade + grain(random)) * contract.range - contract.mean[channel]) /
                               contract.deviation[channel]);
      }
    }
  }
  input.values.resize(contract.planes() * package.size.area());  // as without a background
  inference::round_to_bf16(input.values);
  return input;
}

/// After one run to warm up.
double least_seconds(int runs, const auto& work) {
  work();
  Seconds least = Seconds::max();
  while (runs-- > 0) {
    const Seconds start = real_clock().now();
    work();
    least = std::min(least, real_clock().now() - start);
  }
  return least.count();
}

double relative_difference(const inference::Tensor& whole, const inference::Tensor& split) {
  double size = 1e-18, distance = 0;
  for (size_t index = 0; const double value : whole.values) {
    size += value * value;
    distance += std::pow(value - split.values.at(index++), 2);
  }
  return std::sqrt(distance / size);
}

}  // namespace

Trial measure(const Package& package, const inference::RuntimeOptions& runtime) {
  const inference::Outline& outline = package.chain.outline();
  inference::Tensors whole{{package.input_name(), sample_input(package)}}, split = whole;
  const auto seconds_of = [&](size_t first, size_t last, inference::Tensors& tensors, int runs) {
    inference::PieceRunner runner(package.chain.piece(first, last, inference::kAllOutputs),
                                  {runtime.kind, runtime.full_precision, true});
    return least_seconds(runs, [&] { runner.run(tensors); });
  };
  Trial trial;
  Profile& profile = trial.profile;
  for (size_t unit = 0; unit < outline.units.size(); ++unit)
    profile.unit_seconds.push_back(seconds_of(unit, unit + 1, split, 3));
  const double share = seconds_of(0, outline.units.size(), whole, 8) /
                       std::reduce(profile.unit_seconds.begin(), profile.unit_seconds.end());
  for (double& seconds : profile.unit_seconds) seconds *= share;

  for (const inference::Outline::Edge& edge : outline.edges) {
    const inference::Tensors one{{edge.name, split.at(edge.name)}};
    profile.edges.push_back(
        {split.at(edge.name).shape, 1.0 * pack(one).size(), least_seconds(1, [&] { unpack(pack(one)); })});
  }
  for (const auto& [name, from_cut] : outline.outputs) {
    profile.output_sizes.push_back(whole.at(name).values.size());
    profile.output_bytes += pack({{name, whole.at(name)}}).size();
    trial.difference = std::max(trial.difference, relative_difference(whole.at(name), split.at(name)));
  }
  return trial;
}

Profile profile_of(const Package& package, const inference::RuntimeOptions& runtime) {
  constexpr const char* kCacheFolder = "profiles-v1";
  std::array<char, 256> machine{};
  gethostname(machine.data(), machine.size() - 1);
  const std::string key = std::format("{} {}{}", package.digest, machine.data(), key_suffix(runtime));
  if (const std::optional<std::string> cached = read_cached(kCacheFolder, key)) return nlohmann::json::parse(*cached);
  Profile profile = measure(package, runtime).profile;
  write_cached(kCacheFolder, key, nlohmann::json(profile).dump());
  return profile;
}

}  // namespace saccade::fleet
