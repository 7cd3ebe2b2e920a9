#include "saccade/output/mot_writer.h"

#include <format>

namespace saccade::output {

void MotWriter::add(const tracking::TrackUpdate& update) {
  trails_.add(update);
  write_until(trails_.settled().frame);
}

void MotWriter::finish() {
  write_until(INT64_MAX);
  file_.commit();
}

void MotWriter::write_until(int64_t end) {
  for (std::optional<int64_t> frame; (frame = trails_.next_frame(next_frame_)) && *frame < end;) {
    for (const tracking::Sighting& seen : trails_.in_frame(*frame)) {
      file_.write(std::format("{},{},{:.2f},{:.2f},{:.2f},{:.2f},{:.3f},-1,-1,-1\n", *frame + 1, seen.track,
                              seen.box.left, seen.box.top, seen.box.width(), seen.box.height(), seen.score));
    }
    next_frame_ = *frame + 1;
  }
}

}  // namespace saccade::output
