#include "saccade/library/match/borders.h"

namespace saccade::match {
namespace {

/// A picture's rows or columns, counted from one side.
struct Lines {
  const uint8_t* first;
  ptrdiff_t inward, along;
  int count, length;

  [[nodiscard]] int at(int line, int place) const { return first[line * inward + place * along]; }

  [[nodiscard]] int near(int line, int level) const {
    constexpr int kNoise = 5;
    int found = 0;
    for (int place = 0; place < length; ++place) found += std::abs(at(line, place) - level) <= kNoise ? 1 : 0;
    return found;
  }
};

}  // namespace

void Borders::add(const Image<uint8_t>& frame) {
  const auto [width, height] = size_of(frame);
  const uint8_t* pixels = frame.data();
  const std::array<Lines, 4> all{{{pixels, 1, width, width, height},
                                  {pixels, width, 1, height, width},
                                  {pixels + width - 1, -1, width, width, height},
                                  {pixels + (height - 1) * width, -width, 1, height, width}}};
  for (size_t i = 0; i < all.size(); ++i) {
    const Lines& lines = all[i];
    std::array<int, 3> probes{lines.at(0, 0), lines.at(0, lines.length / 2), lines.at(0, lines.length - 1)};
    std::ranges::sort(probes);
    const int level = probes[1];
    // A logo or a subtitle may lie in a bar.
    int plain = 0;
    while (plain < lines.count && lines.near(plain, level) > 0.7 * lines.length) ++plain;
    if (plain + 1 >= lines.count) continue;
    sides_[i].thinnest = std::min(sides_[i].thinnest, plain == 0 ? 0 : (plain + 1.0) / lines.count);
    if (plain > 0 && lines.near(plain - 1, level) - lines.near(plain + 1, level) > 0.3 * lines.length) {
      sides_[i].sharp = true;
      level_ = level;
    }
  }
}

Box Borders::window() const {
  constexpr double kNarrowest = 0.12;  // a wide film on an upright phone
  const auto inset = [&](size_t side) { return sides_[side].sharp ? sides_[side].thinnest : 0; };
  const Box inside{inset(0), inset(1), 1 - inset(2), 1 - inset(3)};
  return std::min(inside.width(), inside.height()) >= kNarrowest ? inside : Box{0, 0, 1, 1};
}

}  // namespace saccade::match
