#include "saccade/library/signs/fitting.h"

#include <numeric>

#include "saccade/image/image_ops.h"

namespace saccade::signs {

Fitting::Fitting(const Outline& outline, const Frame& frame, const Box& guess)
    : outline_(outline), guess_(guess), reach_(std::max(outline.width, outline.height) / 2) {
  const int margin = 2 * std::lround(4 + 0.06 * reach_);
  const Size size{2 * static_cast<int>(outline.width / 2) + 1 + margin,
                  2 * static_cast<int>(outline.height / 2) + 1 + margin};
  const double across = guess.width() / outline.width, down = guess.height() / outline.height;
  seen_ = tensor_of({&frame, 1}, Box::around(guess.centre(), size.width * across, size.height * down), size);
  // Edges count by direction alone, unless they are faint, or weak for their surroundings.
  seen_.energy += 0.005F + 0.03F * seen_.energy.mean();
  seen_.cosine /= seen_.energy;
  seen_.sine /= seen_.energy;
}

float Fitting::settle(size_t count, std::initializer_list<float> strides) {
  const auto edges = std::span(outline_.edges).first(std::min(count, outline_.edges.size()));
  const auto fit = [&](const Pose& pose) {
    const Placing placing = placing_of(pose);
    float sum = 0;
    for (const Edge& edge : edges) sum += agreement(edge, placing, edge.x, edge.y);
    return sum / edges.size();
  };
  float best = fit(pose_);
  for (const float stride : strides) {
    for (int round = 0, moves = 1; round < 3 && moves > 0; ++round) {
      moves = 0;
      for (size_t axis = 0; axis < pose_.size(); ++axis) {
        for (const float step : {stride, -stride}) {
          Pose next = pose_;
          next[axis] += step;
          if (std::abs(next[3]) > 0.03 * reach_) continue;
          if (const float score = fit(next); score > best) {
            best = score, pose_ = next, ++moves;
            break;
          }
        }
      }
    }
  }
  return best;
}

float Fitting::score() const {
  const Placing placing = placing_of(pose_);
  std::array<float, kParts> parts{}, counts{};
  std::array<float, kRings> rings{};
  float aside = 0;
  for (const Edge& edge : outline_.edges) {
    const float along = agreement(edge, placing, edge.x, edge.y);
    parts[edge.part] += along;
    rings[edge.ring] += along * kRings / outline_.edges.size();
    ++counts[edge.part];
    for (const int side : {0, 1}) {
      const Point by = edge.normal * (side == 0 ? -kAside : kAside);
      if (edge.plain[side]) aside += agreement(edge, placing, edge.x + by.x, edge.y + by.y) / 2;
    }
  }
  for (int part = 0; part < kParts; ++part) parts[part] /= std::max(counts[part], 1.0F);
  std::ranges::sort(parts);
  // The worst parts or ring tell a logo from one that differs in a letter. Stripes agree aside as well as on the edges.
  const double all = std::reduce(parts.begin(), parts.end()) / kParts;
  const double worst = std::min((parts[0] + parts[1]) / 2, std::ranges::min(rings));
  const double agreed = (all + worst) / 2 - 0.5 * aside / outline_.edges.size();
  // The fewer the pixels, the likelier that something else has the same shape.
  const double chance = 4.5 / std::min(guess_.scale(), std::sqrt(outline_.width * outline_.height));
  return std::clamp(agreed - chance, 0.0, 1.0);
}

Box Fitting::box() const {
  const Placing placing = placing_of(pose_);
  const Point shift{pose_[0] * guess_.width() / outline_.width, pose_[1] * guess_.height() / outline_.height};
  return Box::around(guess_.centre() + shift, guess_.width() * placing.zoom_x, guess_.height() * placing.zoom_y);
}

Fitting::Placing Fitting::placing_of(const Pose& pose) const {
  return {(seen_.sine.cols() - 1) / 2.0F + pose[0], (seen_.sine.rows() - 1) / 2.0F + pose[1],
          1 + (pose[2] + pose[3]) / reach_, 1 + (pose[2] - pose[3]) / reach_};
}

float Fitting::agreement(const Edge& edge, const Placing& placing, float x, float y) const {
  const auto [width, height] = size_of(seen_.sine);
  x = placing.x + placing.zoom_x * x, y = placing.y + placing.zoom_y * y;
  if (x < 0 || y < 0 || x >= width - 1 || y >= height - 1) return 0;
  const int left = x, top = y;
  const float *cosine = &seen_.cosine(top, left), *sine = &seen_.sine(top, left);
  const auto at = [&](int i) { return edge.cosine * cosine[i] + edge.sine * sine[i]; };
  return image::bilinear(at(0), at(1), at(width), at(width + 1), x - left, y - top);
}

}  // namespace saccade::signs
