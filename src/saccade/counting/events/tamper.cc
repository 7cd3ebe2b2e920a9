#include "saccade/counting/events/tamper.h"

#include <utility>

namespace saccade::events {
namespace {

constexpr Seconds kPeriod = 1s;
constexpr Seconds kLasting = 10s;
constexpr float kLearning = 0.03F;
constexpr float kLeastLikeness = 0.4F;
constexpr float kLeastDetail = 0.25F;  // of the usual
constexpr float kNoDetail = 0.002F;

// The root keeps a few strong edges, such as a time stamp's, from outweighing the rest.
float likeness(const Eigen::ArrayXf& a, const Eigen::ArrayXf& b) {
  const Eigen::ArrayXf x = a.sqrt() - a.sqrt().mean();
  const Eigen::ArrayXf y = b.sqrt() - b.sqrt().mean();
  return (x * y).sum() / std::sqrt(x.square().sum() * y.square().sum() + 1e-12F);
}

}  // namespace

std::optional<TamperDetector::Finding> TamperDetector::see(const motion::Thumbnail& picture, Seconds now) {
  if (picture.size.shorter() < 2 || (!usual_edges_.empty() && now - judged_ < kPeriod)) return std::nullopt;
  if (now - std::exchange(judged_, now) > kLasting) familiar_ = now;  // it has been away
  const Image<float> light = (picture.plane(0) + picture.plane(1) + picture.plane(2)) / 3;
  const auto shifted = [&](int down, int across) {
    return light.block(down, across, light.rows() - 1, light.cols() - 1);
  };
  const Eigen::ArrayXf edges =
      ((shifted(0, 1) - shifted(0, 0)).abs() + (shifted(1, 0) - shifted(0, 0)).abs()).reshaped();
  const bool grey = (picture.plane(0) - picture.plane(2)).abs().mean() < 0.008F;

  const bool first = std::ssize(usual_edges_) != edges.size();
  usual_edges_.resize(edges.size());
  Eigen::Map<Eigen::ArrayXf> usual(usual_edges_.data(), edges.size());
  const bool blank = edges.mean() < std::max(kNoDetail, kLeastDetail * usual.mean());
  const bool alike = !first && likeness(edges, usual) > kLeastLikeness;
  if (alike && edges.mean() >= kNoDetail) {
    usual += kLearning * (edges - usual);
  } else if (!first && now - familiar_ < kLasting) {
    return std::nullopt;
  } else if (blank && !first) {
    return std::exchange(blinded_, true) ? std::nullopt : std::optional(Finding::kBlinded);
  }
  const bool moved = !alike && !first && !blinded_ && grey == usually_grey_;
  if (!alike) usual = edges;
  usually_grey_ = grey;
  blinded_ = false;
  familiar_ = now;
  return moved ? std::optional(Finding::kMoved) : std::nullopt;
}

}  // namespace saccade::events
