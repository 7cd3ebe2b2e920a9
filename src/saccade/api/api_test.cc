#include <gmock/gmock.h>
#include <sys/mman.h>
#include <unistd.h>

#include <random>

#include "saccade/api/pushed_frames.h"
#include "saccade/shots.h"
#include "saccade/testing/fixtures.h"
#include "saccade/tracking.h"

namespace saccade {
namespace {

using Format = FrameView::Format;

/// Random bytes between two pages that may not be read.
class FencedPage {
 public:
  FencedPage() {
    mprotect(begin(), size_, PROT_READ | PROT_WRITE);
    std::generate(begin(), end(), std::minstd_rand(1));
  }
  FencedPage(const FencedPage&) = delete;
  FencedPage& operator=(const FencedPage&) = delete;
  ~FencedPage() { munmap(mapped_, 3 * size_); }

  [[nodiscard]] uint8_t* begin() const { return static_cast<uint8_t*>(mapped_) + size_; }
  [[nodiscard]] uint8_t* end() const { return begin() + size_; }

 private:
  size_t size_ = sysconf(_SC_PAGESIZE);
  void* mapped_ = mmap(nullptr, 3 * size_, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
};

/// Holds the imported planes to BT.601, worked out a pixel at a time.
void expect_imported(const FrameView& view) {
  const auto rgb = [&](int x, int y, int c) -> double {
    const int channel = view.format == Format::kGrey ? 0 : view.format == Format::kRgb ? c : 2 - c;
    return view.data[std::min(y, view.height - 1) * *view.row_stride +
                     std::min(x, view.width - 1) * *view.pixel_stride + channel * view.channel_stride];
  };
  const auto luma = [&](int x, int y) { return 0.299 * rgb(x, y, 0) + 0.587 * rgb(x, y, 1) + 0.114 * rgb(x, y, 2); };
  const Frame frame = api::import_frame(view);
  const auto at = [&](int plane, int x, int y) {
    return frame.planes[plane].data[y * frame.planes[plane].stride_bytes + x];
  };
  for (int y = 0; y < view.height; ++y) {
    for (int x = 0; x < view.width; ++x) {
      ASSERT_NEAR(at(0, x, y), luma(x, y), 1.5);
      double cb = 128, cr = 128;
      for (int i = 0; i < 4; ++i) {
        const int across = x / 2 * 2 + i % 2, down = y / 2 * 2 + i / 2;
        cb += (rgb(across, down, 2) - luma(across, down)) / 1.772 / 4;
        cr += (rgb(across, down, 0) - luma(across, down)) / 1.402 / 4;
      }
      ASSERT_NEAR(at(1, x / 2, y / 2), cb, 1.5);
      ASSERT_NEAR(at(2, x / 2, y / 2), cr, 1.5);
    }
  }
}

TEST(PushedFrames, AreReadAtAnyStridesAndNeverBeyondTheirBytes) {
  const FencedPage page;
  constexpr int kHeight = 5;
  for (const int width : {1, 16, 33, 64, 97}) {
    const int area = width * kHeight;
    expect_imported({page.end() - 3 * area, width, kHeight, Format::kBgr, 3 * width, 3});
    expect_imported({page.end() - 4 * area, width, kHeight, Format::kBgra, 4 * width, 4});
    expect_imported({page.end() - 4 * area + 1, width, kHeight, Format::kRgb, 4 * width, 4});  // ARGB
    expect_imported({page.end() - area, width, kHeight, Format::kGrey, width, 1});
    expect_imported({page.end() - 3 * area, width, kHeight, Format::kRgb, width, 1, area});  // planes
    expect_imported({page.begin() + 2, width, kHeight, Format::kRgb, 3 * width, 3, -1});
    expect_imported({page.begin() + 3 * area - 3, width, kHeight, Format::kBgr, -3 * width, -3});
    expect_imported({page.end() - 3, width, kHeight, Format::kBgr, 0, 0});
  }
  EXPECT_THAT(testing::error_of([] { api::import_frame({nullptr, 4, 4}); }), ::testing::HasSubstr("no data"));
}

TEST(Control, CancelsFromProgressAndPassesOnWhatThatThrows) {
  const testing::Scratch scratch;
  const std::string video = testing::ffmpeg("-f lavfi -i testsrc2=s=64x36:r=25:d=40 -c:v mpeg4", scratch / "a.mkv");
  Control control{.threads = 1};
  control.on_progress = [&](const ProgressReport& now) {
    if (now.share > 0) control.cancellation.cancel();
  };
  const VideoShots start = split_video(video, {}, control);
  EXPECT_TRUE(start.cancelled);
  EXPECT_LT(start.shots.back().end_frame, 1000);
  EXPECT_THROW(split_video(video, {}, control), Cancelled);

  const auto refuse = [](const ProgressReport& now) {
    if (now.share) throw std::logic_error("mine");
  };
  EXPECT_THROW(split_video(video, {}, {.on_progress = refuse}), std::logic_error);
  EXPECT_THROW(split_video(video, {.sensitivity = 2}), InvalidArgument);
  EXPECT_THROW(find_shots(video, {.sensitivity = 2}), std::runtime_error);
}

TEST(TrackCounter, CountsWhatCrossedBeforeItsTrackWasConfirmed) {
  Tracker tracker({640, 360, 25});
  TrackCounter counter({.lines = {{"", {0, 0.5, 1, 0.5}}}}, 640, 360);
  for (int frame = 0; frame < 15; ++frame) {
    const double bottom = 165 + 10 * frame;
    const TrackedFrame tracked = tracker.update({{{5, 5, 5, 9}}, {{300, bottom - 50, 350, bottom}, 0.9, 7, "truck"}});
    if (!tracked.objects.empty()) {
      EXPECT_GT(bottom, 180);
      EXPECT_EQ(tracked.objects[0].detection, 1);
    }
    for (const SiteEvent& event : counter.update(tracked)) EXPECT_EQ(event.class_id, 7);
  }
  EXPECT_EQ(counter.lines()[0].forward, 1);
}

}  // namespace
}  // namespace saccade
