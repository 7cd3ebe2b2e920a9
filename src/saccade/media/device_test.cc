// FFmpeg's real V4L2 input, on a simulated driver. The device is /dev/zero, which can be mapped and unmapped as a
// camera can, and this file answers its ioctl calls.

#include <gmock/gmock.h>
#include <linux/videodev2.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cstdarg>
#include <deque>

#include "saccade/media/video_reader.h"
#include "saccade/testing/fixtures.h"

namespace saccade::media {
namespace {

using ::testing::HasSubstr;

/// Gives YU12 or YUYV, at 320x240 or 640x480.
struct Driver {
  v4l2_pix_format format{.width = 320, .height = 240, .pixelformat = V4L2_PIX_FMT_YUV420};
  std::deque<unsigned> queued;
  int frames = 0;
  int unplugged_after = 20;

  [[nodiscard]] unsigned bytes() const {
    return format.width * format.height * (format.pixelformat == V4L2_PIX_FMT_YUYV ? 4 : 3) / 2;
  }

  /// 0, or an error number.
  int answer(unsigned request, void* data) {
    auto* buffer = static_cast<v4l2_buffer*>(data);
    switch (request) {
      case VIDIOC_QUERYCAP:
        static_cast<v4l2_capability*>(data)->capabilities = V4L2_CAP_VIDEO_CAPTURE | V4L2_CAP_STREAMING;
        return 0;
      case VIDIOC_S_FMT: {
        const v4l2_pix_format& asked = static_cast<v4l2_format*>(data)->fmt.pix;
        format.width = asked.width >= 640 ? 640 : 320;
        format.height = format.width * 3 / 4;
        format.pixelformat = asked.pixelformat == V4L2_PIX_FMT_YUYV ? V4L2_PIX_FMT_YUYV : V4L2_PIX_FMT_YUV420;
        [[fallthrough]];
      }
      case VIDIOC_G_FMT:
        static_cast<v4l2_format*>(data)->fmt.pix = format;
        return 0;
      case VIDIOC_G_PARM:
        static_cast<v4l2_streamparm*>(data)->parm.capture.timeperframe = {1, 25};
        return 0;
      case VIDIOC_QUERYBUF:
        buffer->length = bytes();
        return 0;
      case VIDIOC_QBUF:
        queued.push_back(buffer->index);
        return 0;
      case VIDIOC_DQBUF:
        if (frames == unplugged_after) return ENODEV;
        buffer->index = queued.front();
        queued.pop_front();
        buffer->bytesused = bytes();
        buffer->timestamp = {1, 40'000L * frames++};
        return 0;
      case VIDIOC_G_INPUT:
      case VIDIOC_ENUMINPUT:
      case VIDIOC_REQBUFS:
      case VIDIOC_STREAMON:
      case VIDIOC_STREAMOFF:
        return 0;
      default:
        return ENOTTY;
    }
  }
};

Driver* plugged_in = nullptr;

class Device : public ::testing::Test {
 protected:
  Device() { plugged_in = &driver_; }
  ~Device() override { plugged_in = nullptr; }

  Driver driver_;
};

TEST_F(Device, AFrameOutlivesAnUnpluggedCamera) {
  for (const ReaderOptions& options : {ReaderOptions{.replay = true}, ReaderOptions{.live = LiveOptions()}}) {
    driver_ = {};
    std::optional<Frame> last;
    {
      VideoReader reader("/dev/zero", options);
      while (std::optional<Frame> frame = reader.next()) last = std::move(frame);
      EXPECT_EQ(reader.failure(), "No such device");
    }
    EXPECT_EQ(last.value().size, (Size{320, 240}));
    for (const Plane& plane : last->planes) EXPECT_EQ(plane.data[plane.size.area() - 1], 0);
  }
}

TEST_F(Device, GivesTheFormatAndSizeThatWereChosen) {
  const VideoReader reader("/dev/zero", {.source = {.format = parse_capture_format("YUYV"), .size = Size{640, 480}}});
  EXPECT_EQ(reader.info().size, (Size{640, 480}));
  EXPECT_EQ(driver_.format.pixelformat, V4L2_PIX_FMT_YUYV);
}

TEST_F(Device, SaysWhatItOffersInPlaceOfWhatItLacks) {
  const auto refusal = [](const char* location, const SourceOptions& source) {
    return testing::error_of([&] { const VideoReader reader(location, {.source = source}); });
  };
  EXPECT_THAT(refusal("/dev/zero", {.format = "mjpeg"}), HasSubstr("cannot give mjpeg;"));
  EXPECT_THAT(refusal("/dev/zero", {.format = "nv12"}), HasSubstr("cannot give nv12 at 320x240, and offers yuv420p"));
  EXPECT_THAT(refusal("/dev/zero", {.size = Size{1280, 720}}), HasSubstr("offers yuv420p at 640x480"));
  EXPECT_THAT(refusal("rtsp://127.0.0.1:1/a", {.format = "mjpeg"}), HasSubstr("is no V4L2 camera"));
  EXPECT_THAT(testing::error_of([] { parse_capture_format("jpg"); }), HasSubstr("choose from mjpeg"));
}

}  // namespace
}  // namespace saccade::media

extern "C" int ioctl(int file, unsigned long request, ...) noexcept {
  va_list arguments;
  va_start(arguments, request);
  void* data = va_arg(arguments, void*);
  va_end(arguments);
  if (saccade::media::plugged_in == nullptr || _IOC_TYPE(request) != 'V')
    return syscall(SYS_ioctl, file, request, data);
  errno = saccade::media::plugged_in->answer(request, data);
  return errno == 0 ? 0 : -1;
}
