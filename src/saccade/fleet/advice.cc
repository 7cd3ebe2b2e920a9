#include "saccade/fleet/advice.h"

#include <algorithm>
#include <format>

namespace saccade::fleet {
namespace {

std::string reason_against(const Query& query, const std::vector<Offer>& offers, double best_accuracy) {
  const auto text = [](const Offer& offer) {
    return std::format("{:.3f} within {:.0f} ms", offer.accuracy, offer.latency / 1ms);
  };
  if (offers.empty())
    return std::format("no node or link can keep up with the frames of {}; lower its fps or its size", query.camera);
  const auto accurate =
      std::ranges::find_if(offers, [&](const Offer& offer) { return offer.accuracy >= query.accuracy; });
  const auto slow = std::ranges::find_if(offers, [&](const Offer& offer) { return offer.latency > query.latency; });
  const std::string quick = slow != offers.begin() ? text(*std::prev(slow)) : text(offers.front()) + " at the quickest";
  const std::string precise = text(accurate != offers.end() ? *accurate : offers.back());
  if (accurate == offers.end() && best_accuracy >= query.accuracy) {
    return std::format("no node or link can keep up with the frames of {} at an accuracy of {}; the fleet can offer {}",
                       query.camera, query.accuracy, precise);
  }
  const std::string cause = accurate == offers.end() ? std::format("an accuracy of {} is out of reach", query.accuracy)
                            : slow == offers.begin() ? std::format("{:.0f} ms is too short", query.latency / 1ms)
                                                     : std::format("{:.0f} ms is too short for an accuracy of {}",
                                                                   query.latency / 1ms, query.accuracy);
  return std::format("{}; the fleet can offer {}{}", cause, precise, quick.starts_with(precise) ? "" : ", or " + quick);
}

}  // namespace

std::optional<Impossibility> examine(const Query& query, const PlacementPlanner& planner, std::span<const Card> models,
                                     const Conditions& idle) {
  std::vector<Offer> all;
  double best_accuracy = 0;
  for (const Card& model : models) {
    const std::optional<size_t> task = query.task_in(*model);
    for (size_t exit = 0; task && exit < model->tasks[*task].exits.size(); ++exit) {
      Exits exits(model->tasks.size());
      exits[*task] = exit;
      best_accuracy = std::max(best_accuracy, model->tasks[*task].exits[exit].accuracy);
      const std::optional<Plan> plan = planner.place({&query, 1}, model, exits, idle);
      if (!plan) continue;
      if (!plan->served.empty()) return std::nullopt;
      all.push_back({model->name, plan->placement.accuracy_of(*task), 1ms * std::ceil(1000 * plan->latencies[*task])});
    }
  }
  std::ranges::sort(all, {}, [](const Offer& offer) { return std::pair(offer.latency, -offer.accuracy); });
  std::vector<Offer> offers;
  for (const Offer& offer : all) {
    if (offers.empty() || offer.accuracy > offers.back().accuracy) offers.push_back(offer);
  }
  return Impossibility{reason_against(query, offers, best_accuracy), offers};
}

}  // namespace saccade::fleet
