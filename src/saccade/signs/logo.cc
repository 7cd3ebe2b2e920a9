#include "saccade/signs/logo.h"

#include <numbers>
#include <numeric>

#include "saccade/base/error.h"
#include "saccade/kernels/frame_scaler.h"
#include "saccade/media/opacity.h"
#include "saccade/media/video_reader.h"
#include "saccade/signs/edges.h"

namespace saccade::signs {
namespace {

constexpr int kParts = 8;
constexpr double kAside = 3;

/// The structure tensor: edges at twice their angle, as long as their energy when all channels agree.
struct Tensor {
  Floats cosine, sine, energy;
};

/// The region stretched over `size`. Beyond the frame lies `outside`, or else the nearest of its pixels.
std::array<Floats, 3> colours_of(const Frame& frame, const Box& region, Size size, std::optional<float> outside = {}) {
  const double across = region.width() / size.width, down = region.height() / size.height;
  const Box whole = Box::of(frame.size).moved({-region.left, -region.top}).stretched(1 / across, 1 / down);
  const int left = std::clamp<int>(std::ceil(whole.left - 0.01), 0, size.width - 1);
  const int top = std::clamp<int>(std::ceil(whole.top - 0.01), 0, size.height - 1);
  const int right = std::clamp<int>(whole.right + 0.01, left + 1, size.width);
  const int bottom = std::clamp<int>(whole.bottom + 0.01, top + 1, size.height);
  std::array<Floats, 3> colours;
  colours.fill(Floats::Constant(size.height, size.width, outside.value_or(0)));
  const Box shown = Box{left * across, top * down, right * across, bottom * down}.moved({region.left, region.top});
  kernels::FrameScaler().scale(frame, shown,
                               {{right - left, bottom - top},
                                {&colours[0](top, left), &colours[1](top, left), &colours[2](top, left)},
                                static_cast<size_t>(size.width)});
  if (outside) return colours;
  for (Floats& colour : colours) {
    for (int x = 0; x < size.width; ++x)
      if (x < left || x >= right) colour.col(x) = colour.col(std::clamp(x, left, right - 1));
    for (int y = 0; y < size.height; ++y)
      if (y < top || y >= bottom) colour.row(y) = colour.row(std::clamp(y, top, bottom - 1));
  }
  return colours;
}

/// A copy of modest size with a margin, without which a tightly cut logo would lack its outermost edges.
Frame padded(const Frame& picture, std::optional<float> margin_colour) {
  const double zoom = std::min(1.0, 640 / std::sqrt(picture.size.area()));
  const Box region = Box::of(picture.size).grown(std::ceil(0.15 * zoom * std::sqrt(picture.size.area()) + 2) / zoom);
  const Size size = scaled(region.size(), zoom);
  const auto planes = std::make_shared<std::array<Bytes, 3>>();
  Frame frame{.size = size, .pixels = planes};
  for (size_t i = 0; const Floats& colour : colours_of(picture, region, size, margin_colour)) {
    (*planes)[i] = (255 * colour + 0.5F).max(0).min(255).cast<uint8_t>();
    frame.planes[i] = {(*planes)[i].data(), size.width, size};
    ++i;
  }
  return frame;
}

/// The picture on white and, if it has one, its opacity: a white logo shows only in that.
std::vector<Frame> layers_of(const Path& file) {
  const Frame picture = media::VideoReader(file).next().value();
  std::optional<Frame> opacity = media::opacity_of(file);
  if (!opacity) return {padded(picture, std::nullopt)};
  opacity->size = picture.size;
  opacity->orientation = picture.orientation;

  // A screenshot has an alpha channel too, but its border is no edge of the logo.
  if (colours_of(*opacity, Box::of(picture.size), {64, 64})[0].minCoeff() > 0.99F)
    return {padded(picture, std::nullopt)};
  return {padded(picture, 1), padded(*opacity, 0)};
}

/// Of the region stretched over `size`, summed over the colours of all layers.
Tensor tensor_of(std::span<const Frame> layers, const Box& region, Size size) {
  const auto [width, height] = size;
  const double across = region.width() / width, down = region.height() / height;
  Tensor tensor{Floats::Zero(height, width), Floats::Zero(height, width), Floats::Zero(height, width)};
  const Box wider{region.left - across, region.top - down, region.right + across, region.bottom + down};
  for (const Frame& layer : layers) {
    for (const Floats& colour : colours_of(layer, wider, {width + 2, height + 2})) {
      for (int y = 0; y < height; ++y) {
        const float *above = &colour(y, 0), *row = &colour(y + 1, 0), *below = &colour(y + 2, 0);
        float *cosine = &tensor.cosine(y, 0), *sine = &tensor.sine(y, 0), *energy = &tensor.energy(y, 0);
        for (int x = 0; x < width; ++x) {
          const float falling = below[x + 2] - above[x], rising = above[x + 2] - below[x];
          const float dx = 2 * (row[x + 2] - row[x]) + falling + rising;
          const float dy = 2 * (below[x + 1] - above[x + 1]) + falling - rising;
          cosine[x] += dx * dx - dy * dy;
          sine[x] += 2 * dx * dy;
          energy[x] += dx * dx + dy * dy;
        }
      }
    }
  }
  return tensor;
}

/// The picture without its margins; empty if it is blank.
Box content_of(std::span<const Frame> layers) {
  const Size size = layers[0].size;
  const Floats energy = tensor_of(layers, Box::of(size), size).energy;
  const float least = std::max(0.04F * energy.maxCoeff(), 0.1F);
  Box box{1.0 * size.width, 1.0 * size.height, 0, 0};
  for (int y = 0; y < size.height; ++y)
    for (int x = 0; x < size.width; ++x)
      if (energy(y, x) > least) box = hull(box, {x + 0.5, y + 0.5, x + 0.5, y + 0.5});
  return box;
}

/// Takes each next edge as far as can be from those before, in place and direction.
std::vector<Edge> spread(const std::vector<Edge>& edges, size_t count, float turn_pixels) {
  std::vector<Edge> chosen;
  std::vector<float> room(edges.size(), 1e9);
  while (chosen.size() < std::min(count, edges.size())) {
    const Edge& last = chosen.emplace_back(edges[std::ranges::max_element(room) - room.begin()]);
    for (size_t i = 0; i < edges.size(); ++i) {
      const float x = edges[i].x - last.x, y = edges[i].y - last.y;
      const float turn = 1 - edges[i].cosine * last.cosine - edges[i].sine * last.sine;
      room[i] = std::min(room[i], x * x + y * y + turn_pixels * turn_pixels * turn);
    }
  }
  return chosen;
}

/// Halves the edges along their longer extent, again and again.
void divide(std::span<Edge*> edges, int first_part, int parts) {
  if (parts == 1 || edges.empty()) {
    for (Edge* edge : edges) edge->part = first_part;
    return;
  }
  const auto [left, right] = std::ranges::minmax(edges, {}, &Edge::x);
  const auto [top, bottom] = std::ranges::minmax(edges, {}, &Edge::y);
  std::ranges::stable_sort(edges, {}, right->x - left->x > bottom->y - top->y ? &Edge::x : &Edge::y);
  divide(edges.first(edges.size() / 2), first_part, parts / 2);
  divide(edges.subspan(edges.size() / 2), first_part + parts / 2, parts / 2);
}

/// With `content` shrunk to the area of a square of `side`.
Outline outline_of(std::span<const Frame> layers, const Box& content, double side, size_t most_edges) {
  const double zoom = side / content.scale();
  Outline outline{content.width() * zoom, content.height() * zoom};
  const Size size{2 * static_cast<int>(outline.width / 2) + 5, 2 * static_cast<int>(outline.height / 2) + 5};
  const Tensor tensor = tensor_of(layers, Box::around(content.centre(), size.width / zoom, size.height / zoom), size);
  const Floats strength = (tensor.cosine.square() + tensor.sine.square()).sqrt();
  const float least = 0.05F * strength.maxCoeff();
  for (int y = 1; y + 1 < size.height; ++y) {
    for (int x = 1; x + 1 < size.width; ++x) {
      const float here = strength(y, x);
      if (here <= least) continue;
      const double angle = std::atan2(tensor.sine(y, x), tensor.cosine(y, x));
      const int dx = std::lround(std::cos(angle / 2)), dy = std::lround(std::sin(angle / 2));
      if (here < 0.8F * std::max(strength(y + dy, x + dx), strength(y - dy, x - dx))) continue;
      const int direction = (std::lround(angle * kDirections / (2 * std::numbers::pi)) + kDirections) % kDirections;
      const Point normal{std::cos(angle / 2), std::sin(angle / 2)};
      const auto plain = [&](double by) {
        const long column = std::lround(x + by * normal.x), row = std::lround(y + by * normal.y);
        return column < 0 || row < 0 || column >= size.width || row >= size.height ||
               strength(row, column) < 0.03 * here;
      };
      outline.edges.push_back({x - (size.width - 1) / 2.0F,
                               y - (size.height - 1) / 2.0F,
                               tensor.cosine(y, x) / here,
                               tensor.sine(y, x) / here,
                               direction,
                               0,
                               normal,
                               {plain(-kAside), plain(kAside)}});
    }
  }
  outline.length = outline.edges.size();
  outline.edges = spread(outline.edges, most_edges, side / 3);
  std::vector<Edge*> all;
  for (Edge& edge : outline.edges) all.push_back(&edge);
  divide(all, 0, kParts);
  return outline;
}

float mean_of(std::span<const float> values) { return std::reduce(values.begin(), values.end()) / values.size(); }

/// An outline laid over a place in a frame.
class Fitting {
 public:
  Fitting(const Outline& outline, const Frame& frame, const Box& guess)
      : outline_(outline), guess_(guess), reach_(std::max(outline.width, outline.height) / 2) {
    const int margin = 2 * std::lround(4 + 0.06 * reach_);
    const Size size{2 * static_cast<int>(outline.width / 2) + 1 + margin,
                    2 * static_cast<int>(outline.height / 2) + 1 + margin};
    const double across = guess.width() / outline.width, down = guess.height() / outline.height;
    seen_ = tensor_of({&frame, 1}, Box::around(guess.centre(), size.width * across, size.height * down), size);
    seen_.energy += 0.005F + 0.03F * seen_.energy.mean();
    seen_.cosine /= seen_.energy;
    seen_.sine /= seen_.energy;
  }

  /// Moves the outline by ever smaller strides for as long as its first `count` edges agree better. Gives how well.
  float settle(size_t count, std::initializer_list<float> strides) {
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

  [[nodiscard]] float score() const {
    const Placing placing = placing_of(pose_);
    std::array<float, kParts> parts{}, counts{};
    for (const Edge& edge : outline_.edges) {
      parts[edge.part] += agreement(edge, placing, edge.x, edge.y);
      ++counts[edge.part];
    }
    for (int part = 0; part < kParts; ++part) parts[part] /= std::max(counts[part], 1.0F);
    std::ranges::sort(parts);
    return (mean_of(parts) + mean_of(std::span(parts).first(2))) / 2;
  }

  [[nodiscard]] Box box() const {
    const Placing placing = placing_of(pose_);
    const Point shift{pose_[0] * guess_.width() / outline_.width, pose_[1] * guess_.height() / outline_.height};
    return Box::around(guess_.centre() + shift, guess_.width() * placing.zoom_x, guess_.height() * placing.zoom_y);
  }

 private:
  /// Shift across and down, growth, and widening; all in pixels at the outline's rim.
  using Pose = std::array<float, 4>;
  struct Placing {
    float x, y, zoom_x, zoom_y;
  };

  [[nodiscard]] Placing placing_of(const Pose& pose) const {
    return {(seen_.sine.cols() - 1) / 2.0F + pose[0], (seen_.sine.rows() - 1) / 2.0F + pose[1],
            1 + (pose[2] + pose[3]) / reach_, 1 + (pose[2] - pose[3]) / reach_};
  }

  /// How well the frame's edge at a point of the outline lies along `edge`, from -1 to 1.
  [[nodiscard]] float agreement(const Edge& edge, const Placing& placing, float x, float y) const {
    const auto [width, height] = size_of(seen_.sine);
    x = placing.x + placing.zoom_x * x, y = placing.y + placing.zoom_y * y;
    if (x < 0 || y < 0 || x >= width - 1 || y >= height - 1) return 0;
    const int left = x, top = y;
    const float *cosine = &seen_.cosine(top, left), *sine = &seen_.sine(top, left);
    const auto at = [&](int i) { return edge.cosine * cosine[i] + edge.sine * sine[i]; };
    const float above = at(0) + (x - left) * (at(1) - at(0));
    const float below = at(width) + (x - left) * (at(width + 1) - at(width));
    return above + (y - top) * (below - above);
  }

  const Outline& outline_;
  Box guess_;
  float reach_;
  Tensor seen_;
  Pose pose_{};
};

/// The largest of the outlines, smallest first, that needs no more detail than the frame has in `box`.
const Outline& largest_for(std::span<const Outline> outlines, const Box& box) {
  const Outline* largest = &outlines.front();
  for (const Outline& outline : outlines)
    if (outline.width <= 1.15 * box.width()) largest = &outline;
  return *largest;
}

}  // namespace

Logo::Logo(const Path& picture) {
  const std::vector<Frame> layers = layers_of(picture);
  const Box content = content_of(layers);
  const double longer = std::max(content.width(), content.height()),
               shorter = std::min(content.width(), content.height());
  if (shorter < 6 || longer < 12 || longer > 30 * shorter)
    throw Error("{}: too little detail for a logo", picture.string());

  constexpr double kLeastSide = 18;
  // Steps so small that the ends are never much over a pixel off.
  const int steps = std::clamp<int>(std::lround(4.5 * longer / content.scale()), 6, 12);
  for (int step = 0; step < steps; ++step)
    sketches_.push_back(outline_of(layers, content, kLeastSide * std::exp2(1.0 * step / steps), 3 * kProbesInBatch));
  for (const double side : {22, 28, 36, 46, 60, 80, 110})
    portraits_.push_back(outline_of(layers, content, side, 480));
  if (std::ranges::any_of(sketches_, [](const Outline& sketch) { return sketch.edges.size() < 20; }))
    throw Error("{}: too little detail for a logo", picture.string());
}

Logo::Match Logo::adjust(const Frame& frame, const Box& guess) const {
  Fitting fitting(largest_for(std::span(portraits_).first(4), guess), frame, guess);
  const float score = fitting.settle(100, {1.2F, 0.6F});
  return {fitting.box(), score};
}

Logo::Match Logo::judge(const Frame& frame, const Box& guess) const {
  Fitting fitting(largest_for(portraits_, guess), frame, guess);
  fitting.settle(200, {1.0F, 0.4F});
  return {intersection(fitting.box(), Box::of(frame.size)), std::clamp(fitting.score(), 0.0F, 1.0F)};
}

}  // namespace saccade::signs
