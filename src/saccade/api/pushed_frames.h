#pragma once

#include "saccade/base/frame.h"
#include "saccade/frame_view.h"

namespace saccade::api {

/// Throws UsageError if there can be no such frame.
Size checked_size(int width, int height);
/// Likewise. It reads no pixel.
Size checked_size(const FrameView& view);

/// The pixels as a decoder would have left them, in 4:2:0 planes of their own, after one pass over the caller's.
/// With a `row_step` only one in so many rows is read. The frame's `size` is the view's either way.
Frame import_frame(const FrameView& view, int row_step = 1);

}  // namespace saccade::api
