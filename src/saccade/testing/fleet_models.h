#pragma once

#include <format>

#include "saccade/fleet/model_card.h"

// Made-up models for this module's tests.
namespace saccade::fleet {

struct TestExit {
  size_t end = 0;
  double accuracy = 0;
};

/// A plain chain, with the bytes that enter each unit. Its tasks are "a", "b" and so on. Coarse pictures cost 0.02.
inline Card chain_card(const std::vector<double>& seconds, const std::vector<double>& bytes,
                       const std::vector<std::vector<TestExit>>& tasks) {
  ModelCard card{"chain", "digest", {}, {}, {seconds}};
  for (size_t unit = 0; unit < seconds.size(); ++unit) {
    card.outline.units.push_back({"Conv"});
    card.outline.edges.push_back({std::format("edge{}", unit), unit, {unit}});
    card.profile.edges.push_back({{1}, bytes[unit]});
  }
  for (const std::vector<TestExit>& exits : tasks) {
    card.tasks.push_back({std::string(1, static_cast<char>('a' + card.tasks.size()))});
    for (const auto& [end, accuracy] : exits) {
      const inference::Outputs output = inference::Outputs{1} << card.outline.outputs.size();
      card.outline.outputs.push_back({"", end});
      card.tasks.back().exits.push_back({output, accuracy, accuracy - 0.02});
      for (size_t unit = 0; unit < end; ++unit) card.outline.units[unit].serves |= output;
    }
  }
  return std::make_shared<const ModelCard>(std::move(card));
}

}  // namespace saccade::fleet
