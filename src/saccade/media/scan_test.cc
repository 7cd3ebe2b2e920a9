#include "saccade/media/scan.h"

#include <gmock/gmock.h>

#include <thread>

#include "saccade/testing/fixtures.h"

namespace saccade::media {
namespace {

using Seen = std::tuple<int64_t, int64_t, size_t>;  ///< A frame's index, microsecond and hash.

Seen seen_of(const Frame& frame) {
  const Plane& luma = frame.planes[0];
  size_t hash = 0;
  for (int y = 0; y < luma.size.height; ++y) {
    const std::string_view row(reinterpret_cast<const char*>(luma.data + y * luma.stride_bytes), luma.size.width);
    hash = 31 * hash + std::hash<std::string_view>()(row);
  }
  return {frame.index, std::llround(frame.time / 1us), hash};
}

struct Scanned {
  std::vector<Seen> frames;
  std::vector<std::string> warnings;
  size_t from_workers = 0;
};

Scanned scan_file(const Path& file, int threads, const std::vector<TimeSpan>& wanted) {
  class Keeper final : public Digest {
   public:
    explicit Keeper(Scanned& all) : all_(all) {}
    void add(const Frame& frame) override { own_.push_back(seen_of(frame)); }
    void seal() override { sealer_ = std::this_thread::get_id(); }
    void deliver() override {
      all_.frames.insert(all_.frames.end(), own_.begin(), own_.end());
      all_.from_workers += sealer_ != std::this_thread::get_id() ? own_.size() : 0;
    }

   private:
    Scanned& all_;
    std::vector<Seen> own_;
    std::thread::id sealer_;
  };
  Scanned scanned;
  scanned.warnings = Scan(file, {.threads = threads}).run(wanted, [&] { return std::make_unique<Keeper>(scanned); });
  return scanned;
}

Scanned read_in_order(const Path& file) {
  VideoReader reader(file);
  Scanned read;
  while (const std::optional<Frame> frame = reader.next()) read.frames.push_back(seen_of(*frame));
  read.warnings = reader.tally().warnings;
  return read;
}

constexpr const char* kPattern = "-f lavfi -i testsrc2=s=96x64:r=25:d=30 -g 45 ";
const std::vector<TimeSpan> kEverything{{0s, Seconds::max()}};

TEST(Scan, GivesTheFramesThatReadingInOrderDoes) {
  const testing::Scratch scratch;
  const std::vector<std::tuple<const char*, const char*, bool>> kinds{
      {"-c:v libopenh264", "closed.mp4", true}, {"-c:v mpeg2video -bf 2", "open.ts", true},
      {"-c:v mpeg4 -bf 3", "open.mkv", true},   {"-c:v libvpx -deadline realtime", "vp8.webm", true},
      {"-c:v mjpeg", "stills.mov", true},       {"-c:v libopenh264", "untimed.h264", false}};
  for (const auto& [coding, name, divisible] : kinds) {
    const Path file = testing::ffmpeg(std::string(kPattern) + coding, scratch / name);
    const std::vector<Seen> all = read_in_order(file).frames;
    ASSERT_EQ(all.size(), 750) << name;
    const Scanned scanned = scan_file(file, 3, kEverything);
    EXPECT_EQ(scanned.frames, all) << name;
    EXPECT_EQ(scanned.from_workers, divisible ? 750 : 0) << name;
    EXPECT_THAT(scan_file(file, 1, {{8.96s, 9.04s}, {29.96s, 40s}}).frames,
                ::testing::ElementsAre(all[224], all[225], all[749]))
        << name;
  }
}

TEST(Scan, GoesOnInOrderFromDamage) {
  const testing::Scratch scratch;
  const Path file = testing::ffmpeg(std::string(kPattern) + "-c:v mpeg2video", scratch / "torn.ts");
  std::string bytes = testing::text_of(file);
  write_file(file, bytes.erase(bytes.size() / 188 * 3 / 4 * 188, 188 * 25));
  const Scanned read = read_in_order(file);
  const Scanned scanned = scan_file(file, 2, kEverything);
  EXPECT_EQ(scanned.frames, read.frames);
  EXPECT_GT(scanned.from_workers, 200);
  EXPECT_THAT(scanned.warnings, ::testing::AllOf(::testing::SizeIs(1), read.warnings));
}

}  // namespace
}  // namespace saccade::media
