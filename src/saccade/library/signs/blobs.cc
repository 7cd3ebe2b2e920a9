#include "saccade/library/signs/blobs.h"

#include <cstring>

namespace saccade::signs {
namespace {

/// Joins one level's runs to those of the row above, light and dark alike.
class Labeller {
 public:
  /// The row changes side just before `x`, by a step of `contrast`.
  void cross(int x, int contrast, bool was_light) {
    const int left = row_.empty() ? 0 : row_.back().right;
    Blob run{left, y_, x, y_ + 1, x - left, 1, contrast + last_contrast_};
    last_contrast_ = contrast;
    while (next_ < above_.size() && above_[next_].right < left) ++next_;
    int label = -1;
    for (size_t i = next_; i < above_.size() && above_[i].left <= x; ++i) {
      if (above_[i].light != was_light) continue;
      const int other = root(above_[i].label);
      if (label < 0) label = other;
      if (other == label) continue;
      nodes_[other].parent = label;
      nodes_[label].blob.absorb(nodes_[other].blob);
    }
    if (label < 0) {
      nodes_.push_back({run, label = static_cast<int>(nodes_.size()), was_light});
    } else {
      nodes_[label].blob.absorb(run);
    }
    row_.push_back({left, x, label, was_light});
  }

  void end_row(int width, bool light) {
    cross(width, 0, light);
    above_.swap(row_);
    row_.clear();
    next_ = 0;
    ++y_;
  }

  [[nodiscard]] std::vector<Blob> blobs(bool light, int least_height) const {
    std::vector<Blob> found;
    for (int i = 0; const Node& node : nodes_)
      if (node.parent == i++ && node.light == light && node.blob.height() >= least_height) found.push_back(node.blob);
    return found;
  }

 private:
  struct Run {
    int left, right, label;
    bool light;
  };
  struct Node {
    Blob blob;
    int parent;
    bool light;
  };

  int root(int label) {
    while (nodes_[label].parent != label) label = nodes_[label].parent = nodes_[nodes_[label].parent].parent;
    return label;
  }

  std::vector<Node> nodes_;
  std::vector<Run> above_, row_;
  size_t next_ = 0;
  int y_ = 0, last_contrast_ = 0;
};

/// Finds where a row passes from one band of values to another.
class Banding {
 public:
  Banding(int step, int width)
      : reciprocal_(65536 / step + 1), width_(width), bands_(width + 2 * kBlock), changes_(bands_.size()) {}

  /// Of the last row scanned.
  [[nodiscard]] int band(int x) const { return bands_[x]; }

  /// The columns whose band is not that of the one before.
  std::span<const int> scan(const uint8_t* row) {
    const uint16_t reciprocal = reciprocal_;
    std::copy_n(row, width_, bands_.begin());
    std::fill(bands_.begin() + width_, bands_.end(), row[width_ - 1]);
    uint8_t* bands = bands_.data();
    for (size_t first = 0; first < width_ + kBlock; first += kBlock) {
      uint8_t* block = bands + first;
      for (size_t i = 0; i < kBlock; ++i) block[i] = static_cast<uint32_t>(block[i]) * reciprocal >> 16;
    }
    // Most of a frame is flat, in colour above all.
    constexpr int kStretch = 8;
    size_t count = 0;
    for (int first = 1; first < width_; first += kStretch) {
      if (std::memcmp(bands + first - 1, bands + first, kStretch) == 0) continue;
      for (int x = first; x < first + kStretch; ++x) {
        changes_[count] = x;
        count += bands[x - 1] != bands[x] ? 1 : 0;
      }
    }
    return {changes_.data(), count};
  }

 private:
  uint16_t reciprocal_;
  int width_;
  std::vector<uint8_t> bands_;
  std::vector<int> changes_;
};

}  // namespace

void Blob::absorb(const Blob& other) {
  left = std::min(left, other.left);
  top = std::min(top, other.top);
  right = std::max(right, other.right);
  bottom = std::max(bottom, other.bottom);
  area += other.area;
  runs += other.runs;
  contrast += other.contrast;
}

std::vector<Slice> slices_of(const Image<uint8_t>& channel, int step, int least_height) {
  const auto [width, height] = size_of(channel);
  std::vector<Labeller> levels(255 / step);
  Banding banding(step, width);
  for (int y = 0; y < height; ++y) {
    const uint8_t* row = &channel(y, 0);
    for (const int x : banding.scan(row)) {
      const int from = banding.band(x - 1), to = banding.band(x);
      const int before = row[std::max(x - 2, 0)], after = row[std::min(x + 1, width - 1)];
      for (int i = std::min(from, to); i < std::max(from, to); ++i) {
        // Only a level midway up the step earns all of it.
        const int level = (i + 1) * step, sign = from < to ? 1 : -1;
        const int rise = std::max(sign * (after - level), sign * (row[x] - level));
        const int fall = std::max(sign * (level - before), sign * (level - row[x - 1]));
        levels[i].cross(x, (rise + fall) / 2 + std::min(rise, fall), from > to);
      }
    }
    for (int i = 0; i < std::ssize(levels); ++i) levels[i].end_row(width, banding.band(width - 1) > i);
  }
  std::vector<Slice> slices;
  for (int i = 0; i < std::ssize(levels); ++i)
    for (const bool light : {false, true})
      slices.push_back({(i + 1) * step, light, levels[i].blobs(light, least_height)});
  return slices;
}

}  // namespace saccade::signs
