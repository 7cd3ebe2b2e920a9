#pragma once

#include <functional>
#include <vector>

#include "saccade/base/geometry.h"

namespace saccade::tracking {

/// A k-d tree over boxes' four sides. A search costs about the same however many boxes overlap.
class BoxIndex {
 public:
  /// None is found until it is enabled.
  explicit BoxIndex(std::vector<Box> boxes);
  void enable(int index);

  /// The enabled boxes that meet `area` and that `accept` takes, by their indices, in rising order. Of more than
  /// `most`, it gives that many which are about the nearest to `like`, in place and size.
  [[nodiscard]] std::vector<int> nearest(const Box& like, const Box& area, size_t most,
                                         const std::function<bool(int)>& accept) const;

 private:
  /// The tree is implicit: a range of nodes has its root in the middle, and its two halves as children.
  struct Node {
    int index = 0;
    double Box::* side = &Box::left;  ///< By which its halves are parted.
    Box hull;                         ///< Of the range.
    bool enabled = false, any_enabled = false;
  };
  struct Search;

  void build(size_t begin, size_t end);
  void visit(size_t begin, size_t end, Search& search) const;

  std::vector<Box> boxes_;
  std::vector<Node> nodes_;
  std::vector<size_t> places_;  ///< Each box's node.
};

}  // namespace saccade::tracking
