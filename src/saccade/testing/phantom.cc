#include "saccade/testing/phantom.h"

#include <numbers>
#include <random>
#include <utility>

namespace saccade::testing {
namespace {

constexpr double kTurn = 2 * std::numbers::pi;
constexpr double kStentRadius = 1.6;  // mm
constexpr double kBright = 40000;
constexpr size_t kNoiseTable = 1 << 16;

Point heading(double angle) { return {std::cos(angle), std::sin(angle)}; }

/// Multiplies the beam by what rods along the curves let through. Where they meet, the densest counts.
void absorb(std::vector<float>& beam, int side, const std::vector<std::vector<Point>>& curves, double radius,
            double density) {
  constexpr double kFocus = 0.7;  // the detector's blur, in pixels
  thread_local std::vector<float> layer;
  layer.resize(beam.size());
  std::vector<size_t> touched;
  for (const std::vector<Point>& curve : curves) {
    for (size_t i = 1; i < curve.size(); ++i) {
      const Point a = curve[i - 1], b = curve[i];
      const Box box = intersection(hull(Box::around(a, 0, 0), Box::around(b, 0, 0)).grown(radius + 4 * kFocus),
                                   Box::of({side, side}));
      for (int y = static_cast<int>(box.top); y < box.bottom; ++y) {
        for (int x = static_cast<int>(box.left); x < box.right; ++x) {
          const double off = distance_to_segment({1.0 * x, 1.0 * y}, a, b);
          const double cover = (std::erf((radius - off) / kFocus / std::numbers::sqrt2) +
                                std::erf((radius + off) / kFocus / std::numbers::sqrt2)) /
                               2;
          float& own = layer[touched.emplace_back(static_cast<size_t>(y) * side + x)];
          own = std::max<float>(own, density * cover);
        }
      }
    }
  }
  for (const size_t at : touched) beam[at] *= std::exp(-std::exchange(layer[at], 0));
}

std::vector<float> made_up_chest(int side, std::mt19937& random) {
  std::uniform_real_distribution<double> unit;
  const double spine = 0.3 + 0.4 * unit(random), slant = unit(random) - 0.5, phase = kTurn * unit(random);
  std::vector<float> chest;
  for (int row = 0; row < side; ++row) {
    for (int column = 0; column < side; ++column) {
      const double x = 1.0 * column / side, y = 1.0 * row / side;
      const double heart = 0.6 / (1 + std::exp(25 * (std::hypot(x - 0.5, y - 0.55) - 0.38)));
      const double bone =
          (0.3 + 0.08 * std::tanh(3 * std::sin(kTurn * 6 * y))) / (1 + std::exp(120 * (std::abs(x - spine) - 0.1)));
      const double ribs =
          0.06 * (1 + std::tanh(4 * std::sin(kTurn * 5 * (y + slant * x + 0.4 * (x - spine) * (x - spine)) + phase)));
      chest.push_back(std::exp(-heart - bone - ribs));
    }
  }
  return chest;
}

}  // namespace

Phantom::Phantom(PhantomOptions options) : options_(std::move(options)) {
  std::mt19937 random(options_.seed);
  const auto any = [&](double least, double most) { return std::uniform_real_distribution(least, most)(random); };
  const double field = options_.field_mm;
  home_ = {field * any(0.35, 0.65), field * any(0.35, 0.65)};
  angle_ = any(0, kTurn);
  length_ = any(12, 32);
  bend_ = any(-0.5, 0.5) / length_;
  pulse_ = any(0.9, 1.5);
  beat_ = heading(any(0, kTurn));
  beat_ = beat_ * any(3, 7);
  for (int i = 0; i < options_.distractors; ++i) {
    const Point anywhere{field * any(0.1, 0.9), field * any(0.1, 0.9)};
    distractors_.push_back(i == 1 ? distractors_[0] + heading(any(0, kTurn)) * length_ : anywhere);
  }
  for (int i = 0; i < 9; ++i) {
    Curve& artery = arteries_.emplace_back(1, i < 2 ? home_ + Point{-40, -45} : arteries_[i % 2][4 * i]);
    double angle = any(0.2, 1.5), turning = 0;
    for (int step = 0; step < (i < 2 ? 50 : 22); ++step) {
      turning = 0.8 * turning + any(-0.08, 0.08);
      artery.push_back(artery.back() + heading(angle += turning) * 2.5);
    }
  }
  if (options_.backdrop.empty()) chest_ = made_up_chest(options_.side, random);
  std::normal_distribution<float> normal;
  for (size_t i = 0; i < kNoiseTable; ++i) noise_.push_back(normal(random));
}

Point Phantom::table_shift(int index) const {
  const auto [from, until] = options_.away;
  if (index <= from || index >= until) return {};
  constexpr double kSpeed = 9;  // mm a frame
  return {std::min(kSpeed * std::min(index - from, until - index), options_.field_mm), 0};
}

Point Phantom::place(int index, double along, double across) const {
  const double time = index / options_.frames_per_second, beat = kTurn * pulse_ * time;
  const Point centre = home_ + table_shift(index) + beat_ * (std::sin(beat) + 0.3 * std::sin(2 * beat + 1)) +
                       Point{-beat_.y, beat_.x} * (0.4 * std::cos(beat)) + Point{1, 5} * std::sin(kTurn * time / 4);
  const Point axis = heading(angle_ + 0.12 * std::sin(beat + 0.5));
  const double foreshortened = 0.94 + 0.04 * std::sin(beat + 2);
  const double bow =
      bend_ * (1 + 0.1 * std::sin(beat)) * (along * along - length_ * length_ / 4) / (1 + std::abs(along) / 60);
  return (centre + axis * (along * foreshortened) + Point{-axis.y, axis.x} * (across + bow / 2)) / pixel_mm();
}

std::array<Point, 2> Phantom::markers(int index) const {
  return {place(index, -length_ / 2, 0), place(index, length_ / 2, 0)};
}

bool Phantom::markers_in_view(int index) const {
  const Box view = Box::of({options_.side, options_.side}).grown(-2.5 / pixel_mm());
  return options_.markers && std::ranges::all_of(markers(index), [&](Point marker) { return view.contains(marker); });
}

// Helices that wind both ways, which project to a diamond mesh.
std::vector<Phantom::Curve> Phantom::struts(int index) const {
  constexpr int kHelices = 5;
  constexpr double kPitch = 14, kStep = 0.25;
  std::vector<Curve> curves(kHelices);
  for (int helix = 0; helix < kHelices; ++helix) {
    for (int step = 0; step * kStep < length_ - 2; ++step) {
      const double along = step * kStep + 1 - length_ / 2;
      curves[helix].push_back(
          place(index, along, kStentRadius * std::sin(kTurn * (along / kPitch + 1.0 * helix / kHelices))));
    }
  }
  return curves;
}

std::vector<Point> Phantom::on_struts(int index) const {
  std::vector<Point> points;
  const std::vector<Curve> curves = struts(index);
  for (const Curve& curve : curves) {
    for (size_t step = 0; step < curve.size(); ++step) {
      const Point wire = place(index, step * 0.25 + 1 - length_ / 2, 0);
      if (length(curve[step] - wire) * pixel_mm() > 0.7) points.push_back(curve[step]);
    }
  }
  return points;
}

std::vector<Point> Phantom::beside_stent(int index) const {
  std::vector<Point> points;
  for (const double across : {-2.0, -1.4, -0.8, 0.8, 1.4, 2.0}) {
    for (int step = 0; step < static_cast<int>(length_ / 2) * 2; ++step)
      points.push_back(place(index, step + 0.5 - length_ / 2, across + std::copysign(kStentRadius, across)));
  }
  return points;
}

std::vector<float> Phantom::anatomy(int index) const {
  const int side = options_.side;
  std::vector<float> beam = chest_;
  if (options_.backdrop.empty()) {
    const double dome = side * (0.85 + 0.04 * std::sin(kTurn * index / options_.frames_per_second / 4));
    for (int x = 0; x < side; ++x) {
      const double edge = dome + 0.6 * (x - side / 3.0) * (x - side / 3.0) / side;
      for (int y = std::max(static_cast<int>(edge), 0); y < side; ++y)
        beam[y * side + x] *= 0.6 + 0.4 / (1 + (y - edge) * pixel_mm() / 4);
    }
    return beam;
  }
  const int last = std::max<int>(options_.backdrop.size() - 1, 1);
  const Image<uint16_t>& real =
      options_.backdrop[std::min<size_t>(last - std::abs(last - index % (2 * last)), options_.backdrop.size() - 1)];
  const float white = real.maxCoeff();
  const auto source = [&](int pixel, int of) {
    return std::clamp((pixel + 0.5F) * of / side - 0.5F, 0.0F, of - 1.001F);
  };
  for (int row = 0; row < side; ++row) {
    const float y = source(row, size_of(real).height), down = y - std::floor(y);
    for (int column = 0; column < side; ++column) {
      const float x = source(column, size_of(real).width), across = x - std::floor(x);
      const uint16_t* upper = &real(static_cast<int>(y), static_cast<int>(x));
      const uint16_t* lower = upper + real.cols();
      beam.push_back(((upper[0] + across * (upper[1] - upper[0])) * (1 - down) +
                      (lower[0] + across * (lower[1] - lower[0])) * down) /
                     white);
    }
  }
  return beam;
}

Frame Phantom::frame(int index) const {
  const int side = options_.side;
  std::vector<float> beam = anatomy(index);
  const auto draw = [&](const std::vector<Curve>& curves, double diameter_mm, double density) {
    absorb(beam, side, curves, diameter_mm / 2 / pixel_mm(), density);
  };
  const auto wire_from = [&](double from, double to) {
    Curve curve;
    for (int step = 0; step <= 40; ++step) curve.push_back(place(index, std::lerp(from, to, step / 40.0), 0));
    return std::vector<Curve>{curve};
  };
  if (options_.wire) {
    draw(wire_from(-60, length_ / 2 + 35), 0.36, 0.16);
    draw(wire_from(length_ / 2 + 20, length_ / 2 + 35), 0.36, 0.7);  // its dense tip
  }
  if (options_.catheter) draw(wire_from(-130, -45), 2, 0.3);
  draw(struts(index), 0.14, 0.1);
  for (const double end : {-length_ / 2, length_ / 2}) {
    if (options_.markers) draw({{place(index, end - 0.15, 0), place(index, end + 0.15, 0)}}, 0.85, 0.6);
  }
  for (size_t i = 0; i < distractors_.size(); ++i) {
    const Point at = (distractors_[i] + table_shift(index)) / pixel_mm();
    draw({{at, at + heading(i) * ((i % 3 == 2 ? 3 : 0.3) / pixel_mm())}}, 0.9, 0.7);
  }
  if (const auto [from, until] = options_.injection; index >= from && index < until) {
    const Point shift = place(index, 0, 0) * 0.7 - (home_ * 0.7 - table_shift(index) * 0.3) / pixel_mm();
    const double filled = std::min({1.0, (index - from + 1) / 4.0, (until - index) / 8.0});
    for (size_t i = 0; i < arteries_.size(); ++i) {
      Curve artery = arteries_[i];
      for (Point& point : artery) point = point / pixel_mm() + shift;
      draw({artery}, i < 2 ? 3 : 1.4, filled * (i < 2 ? 0.45 : 0.3));
    }
  }

  Image<uint16_t> picture(side, side);
  const float quantum = kBright / std::sqrt(options_.photons);
  std::mt19937 random(options_.seed * 100'003 + index);
  for (size_t i = 0; i < beam.size(); ++i) {
    const float level = kBright * beam[i] + quantum * std::sqrt(beam[i]) * noise_[random() % kNoiseTable];
    picture(i) = static_cast<uint16_t>(std::clamp(level, 0.0F, 65535.0F));
  }
  Frame frame = frame_of(std::move(picture));
  frame.duration = 1s / options_.frames_per_second;
  frame.time = index * frame.duration;
  frame.index = index;
  return frame;
}

double contrast_to_noise(const Plane& plane, std::span<const Point> struts, std::span<const Point> beside) {
  const auto at = [&](Point point) {
    const int x = static_cast<int>(point.x), y = static_cast<int>(point.y);
    const auto along = [&](int row) {
      return std::lerp(wide_row(plane, row)[x], wide_row(plane, row)[x + 1], point.x - x);
    };
    return std::lerp(along(y), along(y + 1), point.y - y);
  };
  double contrast = 0, squares = 0;
  for (const Point point : struts) contrast -= at(point) / struts.size();
  for (const Point point : beside) contrast += at(point) / beside.size();
  for (size_t i = 0; i < beside.size(); i += 2) squares += std::pow(at(beside[i]) - at(beside[i + 1]), 2);
  return contrast / std::sqrt(squares / beside.size());
}

}  // namespace saccade::testing
