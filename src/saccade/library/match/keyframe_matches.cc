#include <Eigen/Core>

#include "saccade/library/match/segment.h"

namespace saccade::match {

std::vector<KeyframeMatch> match_keyframes(const View& query, std::span<const size_t> keyframes, const View& candidate,
                                           float least) {
  constexpr size_t kMatchesEach = 2;
  const auto vector_of = [](const Keyframe& keyframe) {
    return Eigen::Map<const Eigen::VectorXf>(keyframe.vector.data(), keyframe.vector.size());
  };
  std::vector<KeyframeMatch> matches, own;
  for (const size_t seen : keyframes) {
    own.clear();
    for (size_t stored = 0; stored < candidate.keyframes.size(); ++stored) {
      const float cosine = vector_of(query.keyframes[seen]).dot(vector_of(candidate.keyframes[stored]));
      if (cosine >= least) own.push_back({seen, stored, cosine});
    }
    const auto end = own.begin() + std::min(own.size(), kMatchesEach);
    std::ranges::partial_sort(own, end, std::greater(), &KeyframeMatch::similarity);
    matches.insert(matches.end(), own.begin(), end);
  }
  return matches;
}

}  // namespace saccade::match
