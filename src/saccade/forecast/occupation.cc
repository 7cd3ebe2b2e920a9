#include "saccade/forecast/occupation.h"

#include <algorithm>
#include <map>

namespace saccade::forecast {
namespace {

constexpr size_t kBlocksInCache = 32;
constexpr double kProgramBytes = 128 << 10;  // code and small data, which no step declares

/// Which blocks of which buffers were touched last. What lies above a block is what has entered the cache since.
class Recency {
 public:
  struct Block {
    std::string_view buffer;
    size_t index = 0;
    size_t bytes = 0;
    int64_t turn = 0;  ///< Of the step that touched it.
    bool fresh = false;
  };

  explicit Recency(const Cache& cache) : cache_(cache) {}

  void touch(const Block& block, Traffic& traffic) {
    double above = kProgramBytes;
    auto found = blocks_.rbegin();
    for (; found != blocks_.rend() && (found->index != block.index || found->buffer != block.buffer); ++found)
      above += found->bytes;
    if (found == blocks_.rend()) {
      traffic.between += block.bytes;
    } else {
      const double known = std::min(block.bytes, found->bytes);
      (found->turn == block.turn ? traffic.within : traffic.between) += known * evicted(above + known);
      traffic.between += block.bytes - known;
      blocks_.erase(std::next(found).base());
    }
    blocks_.push_back(block);
    if (blocks_.size() > 8 * kBlocksInCache) blocks_.erase(blocks_.begin());
  }

  /// Fresh buffers still take room, but will not be touched again.
  void end_item() {
    for (Block& block : blocks_) {
      if (block.fresh) block.buffer = {};
    }
  }

 private:
  // Buffers spread over the sets to within a line each, so the sets overflow one after another, not all at once.
  [[nodiscard]] double evicted(double distance) const {
    const double way = 1.0 * cache_.bytes / cache_.ways;
    return std::clamp((distance - (cache_.bytes - way)) / (3 * way), 0.0, 1.0);
  }

  Cache cache_;
  std::vector<Block> blocks_;  ///< The latest is last.
};

void scan(const Pass& pass, size_t block_bytes, int64_t turn, Recency& recency, Traffic& traffic) {
  const auto blocks_of = [&](const Touch& touch) { return (touch.bytes + block_bytes - 1) / block_bytes; };
  size_t moments = 0;
  for (const Touch& touch : pass) moments = std::max(moments, blocks_of(touch));
  for (size_t moment = 0; moment < moments; ++moment) {
    for (const Touch& touch : pass) {
      const size_t index = moment * blocks_of(touch) / moments;
      if (index == (moment + 1) * blocks_of(touch) / moments) continue;
      recency.touch({touch.buffer, index, std::min(block_bytes, touch.bytes - index * block_bytes), turn, touch.fresh},
                    traffic);
    }
  }
}

double room_for(const Footprint& footprint) {
  std::map<std::string_view, size_t> buffers;
  for (const Pass& pass : footprint) {
    for (const Touch& touch : pass) buffers[touch.buffer] = std::max(buffers[touch.buffer], touch.bytes);
  }
  double room = 0;
  for (const auto& [name, bytes] : buffers) room += bytes;
  return room;
}

}  // namespace

std::vector<Traffic> traffic_of(std::span<const Footprint> steps, const Cache& cache) {
  Recency recency(cache);
  std::vector<Traffic> traffic;
  int64_t turn = 0;
  for (int item = 0; item < 2; ++item) {  // the first one leaves the cache as every later one finds it
    traffic.clear();
    for (const Footprint& step : steps) {
      traffic.push_back({.touched = room_for(step)});
      for (const Pass& pass : step) scan(pass, cache.bytes / kBlocksInCache, turn, recency, traffic.back());
      ++turn;
    }
    recency.end_item();
  }
  return traffic;
}

}  // namespace saccade::forecast
