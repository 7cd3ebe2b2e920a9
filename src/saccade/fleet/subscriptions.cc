#include "saccade/fleet/subscriptions.h"

#include <ranges>

namespace saccade::fleet {
namespace {

bool lie_alike(const events::Line& one, const events::Line& other) {
  return one.from == other.from && one.to == other.to;
}

SeenObject object_of(const tracking::Observation& seen, const std::string& name, Size frame) {
  const auto across = [&](double x) { return output::rounded(x / frame.width, 4); };
  const auto down = [&](double y) { return output::rounded(y / frame.height, 4); };
  const Box& box = seen.box;
  SeenObject object{seen.track,
                    name,
                    output::rounded(seen.score, 2),
                    {across(box.left), down(box.top), across(box.right), down(box.bottom)}};
  for (const auto& [place, score] : seen.pose ? std::span(*seen.pose) : std::span<const Keypoint>())
    object.keypoints.push_back({across(place.x), down(place.y), output::rounded(score, 2)});
  return object;
}

}  // namespace

bool Subscriptions::update(std::span<const AnalysisOrder::Subscriber> subscribers) {
  const auto former = std::exchange(subscriptions_, {});
  const events::Site site_before = std::exchange(site_, {});
  const bool whole_before = std::exchange(whole_frame_, false);
  for (const auto& [request, tenant, task, terms, earlier] : subscribers) {
    Subscription& subscription = subscriptions_[request] = {
        inference::choose_classes(class_names_, task == kPosesTask ? std::vector<std::string>{"person"} : terms.classes)
            .wanted,
        events::parse_site({terms.lines}).lines, former.contains(request) ? former.at(request).totals : earlier};
    whole_frame_ = whole_frame_ || subscription.lines.empty();
    for (const events::Line& line : subscription.lines) {
      subscription.totals.try_emplace(line.name);
      // Named by its place, since a gate of the same name is taken for the same gate, moved.
      if (std::ranges::none_of(site_.lines, std::bind_front(lie_alike, line)))
        site_.lines.push_back(
            {std::format("{},{},{},{}", line.from.x, line.from.y, line.to.x, line.to.y), line.from, line.to});
    }
  }
  return site_.lines != site_before.lines || whole_frame_ != whole_before;
}

void Subscriptions::count(std::span<const events::Event> events) {
  for (const events::Event& event : events) {
    if (event.kind != events::Event::Kind::kCrossing) continue;
    for (Subscription& subscription : subscriptions_ | std::views::values) {
      for (const events::Line& line : subscription.lines) {
        if (subscription.wanted[event.label] && lie_alike(line, site_.lines[event.gate]))
          ++subscription.totals[line.name][class_names_[event.label]][event.forward ? 0 : 1];
      }
    }
  }
}

std::vector<Result> Subscriptions::answers(std::span<const tracking::Observation> seen, Size frame) const {
  std::vector<Result> results;
  std::map<std::vector<bool>, size_t> by_classes;
  for (const auto& [request, subscription] : subscriptions_) {
    if (!subscription.lines.empty()) {
      results.push_back({.requests = {request}, .answer = {subscription.totals}});
      continue;
    }
    const auto [entry, is_new] = by_classes.try_emplace(subscription.wanted, results.size());
    if (is_new) results.emplace_back();
    Result& result = results[entry->second];
    result.requests.push_back(request);
    for (const tracking::Observation& one : is_new ? seen : seen.first(0)) {
      if (subscription.wanted[one.label])
        result.answer.objects.push_back(object_of(one, class_names_[one.label], frame));
    }
  }
  return results;
}

}  // namespace saccade::fleet
