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
      const auto at = [&](int x, int y) { return colour.block(1 + y, 1 + x, height, width); };
      const Floats dx = 2 * (at(1, 0) - at(-1, 0)) + at(1, -1) - at(-1, -1) + at(1, 1) - at(-1, 1);
      const Floats dy = 2 * (at(0, 1) - at(0, -1)) + at(-1, 1) - at(-1, -1) + at(1, 1) - at(1, -1);
      tensor.cosine += dx.square() - dy.square();
      tensor.sine += 2 * dx * dy;
      tensor.energy += dx.square() + dy.square();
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
      outline.edges.push_back({x - (size.width - 1) / 2.0F, y - (size.height - 1) / 2.0F, tensor.cosine(y, x) / here,
                               tensor.sine(y, x) / here, direction});
    }
  }
  outline.edges = spread(outline.edges, most_edges, side / 3);
  std::vector<Edge*> all;
  for (Edge& edge : outline.edges) all.push_back(&edge);
  divide(all, 0, kParts);
  return outline;
}

/// Shift across and down, growth across and down, and turn; all in pixels at the outline's rim.
using Pose = std::array<float, 5>;

/// How well each part's edges lie along those of the tensor, from -1 to 1.
std::array<float, kParts> agreement(const Outline& outline, size_t count, const Tensor& seen, const Pose& pose) {
  const auto [width, height] = size_of(seen.cosine);
  const float reach = std::max(outline.width, outline.height) / 2, turn = pose[4] / reach;
  const float zoom_x = 1 + (pose[2] + pose[3]) / reach, zoom_y = 1 + (pose[2] - pose[3]) / reach;
  const float centre_x = (width - 1) / 2.0F + pose[0], centre_y = (height - 1) / 2.0F + pose[1];
  std::array<float, kParts> sums{}, counts{};
  for (const Edge& edge : std::span(outline.edges).first(std::min(count, outline.edges.size()))) {
    const float x = centre_x + zoom_x * edge.x - turn * edge.y, y = centre_y + zoom_y * edge.y + turn * edge.x;
    ++counts[edge.part];
    if (x < 0 || y < 0 || x >= width - 1 || y >= height - 1) continue;
    const int left = x, top = y;
    const auto sample = [&](const Floats& of) {
      const float* at = &of(top, left);
      const float above = at[0] + (x - left) * (at[1] - at[0]),
                  below = at[width] + (x - left) * (at[width + 1] - at[width]);
      return above + (y - top) * (below - above);
    };
    sums[edge.part] += edge.cosine * sample(seen.cosine) + edge.sine * sample(seen.sine);
  }
  for (int part = 0; part < kParts; ++part) sums[part] /= std::max(counts[part], 1.0F);
  return sums;
}

float mean_of(std::span<const float> values) { return std::reduce(values.begin(), values.end()) / values.size(); }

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
  for (const double side : {22, 28, 36, 46, 60}) portraits_.push_back(outline_of(layers, content, side, 480));
  if (std::ranges::any_of(sketches_, [](const Outline& sketch) { return sketch.edges.size() < 20; }))
    throw Error("{}: too little detail for a logo", picture.string());
}

Logo::Match Logo::match(const Frame& frame, const Box& guess) const {
  const Outline* outline = &portraits_.front();
  for (const Outline& portrait : portraits_)
    if (portrait.width <= 1.1 * guess.width()) outline = &portrait;
  const double pixel = guess.width() / outline->width, reach = std::max(outline->width, outline->height) / 2;
  const int margin = 2 * std::lround(3 + 0.08 * reach);
  const Size size{2 * static_cast<int>(outline->width / 2) + 1 + margin,
                  2 * static_cast<int>(outline->height / 2) + 1 + margin};
  Tensor seen = tensor_of({&frame, 1}, Box::around(guess.centre(), size.width * pixel, size.height * pixel), size);
  seen.energy += 0.005F + 0.03F * seen.energy.mean();
  seen.cosine /= seen.energy;
  seen.sine /= seen.energy;

  Pose pose{};
  const auto fit = [&](const Pose& at) { return mean_of(agreement(*outline, 160, seen, at)); };
  float best = fit(pose);
  for (const float stride : {1.6F, 0.8F, 0.4F}) {
    for (int round = 0, moves = 1; round < 3 && moves > 0; ++round) {
      moves = 0;
      for (size_t axis = 0; axis < pose.size(); ++axis) {
        for (const float step : {stride, -stride}) {
          Pose next = pose;
          next[axis] += step;
          if (std::abs(next[3]) > 0.04 * reach) continue;
          if (const float score = fit(next); score > best) {
            best = score, pose = next, ++moves;
            break;
          }
        }
      }
    }
  }
  // A look-alike agrees in most parts, so the worst count for more.
  std::array<float, kParts> parts = agreement(*outline, outline->edges.size(), seen, pose);
  std::ranges::sort(parts);
  const float score = (mean_of(parts) + mean_of(std::span(parts).first(2))) / 2;
  const Box box =
      Box::around(guess.centre() + Point{pose[0], pose[1]} * pixel, guess.width() * (1 + (pose[2] + pose[3]) / reach),
                  guess.height() * (1 + (pose[2] - pose[3]) / reach));
  return {intersection(box, Box::of(frame.size)), std::max(score, 0.0F)};
}

}  // namespace saccade::signs
