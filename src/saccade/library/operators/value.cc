#include "saccade/library/operators/value.h"

#include <map>

#include "saccade/base/words.h"

namespace saccade::operators {

std::vector<Frame> SampledFrames::spread(size_t most) const {
  std::vector<Frame> chosen(std::min(most, frames.size()));
  for (size_t part = 0; part < chosen.size(); ++part)
    chosen[part] = frames[(2 * part + 1) * frames.size() / (2 * chosen.size())];
  return chosen;
}

SampledFrames SampledFrames::gated(Change least) const {
  SampledFrames kept{.size = size};
  for (size_t i = 0; i < frames.size(); ++i) {
    if (kept.frames.empty() || changed(i, least)) kept.frames.push_back(frames[i]);
    kept.frames.back().duration = span_of(frames[i]).end - kept.frames.back().time;
  }
  return kept;
}

Mentions joined(Mentions mentions) {
  std::ranges::stable_sort(mentions, {}, [](const Mention& mention) { return mention.span.start; });
  Mentions all;
  std::map<std::pair<std::string, std::string>, size_t> latest;
  for (Mention& mention : mentions) {
    const auto [place, fresh] = latest.try_emplace({plain_words(mention.text), mention.kind}, all.size());
    if (fresh || all[place->second].span.end + 1ms < mention.span.start) {
      place->second = all.size();
      all.push_back(std::move(mention));
      continue;
    }
    Mention& earlier = all[place->second];
    mention.span = earlier.span = {earlier.span.start, std::max(earlier.span.end, mention.span.end)};
    if (mention.score > earlier.score) earlier = std::move(mention);
  }
  return all;
}

}  // namespace saccade::operators
