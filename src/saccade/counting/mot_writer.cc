#include "saccade/counting/mot_writer.h"

#include <format>

namespace saccade::counting {

void MotWriter::add(const tracking::TrackUpdate& update) {
  trails_.add(update);
  write_until(trails_.settled().frame);
}

void MotWriter::finish() {
  write_until(INT64_MAX);
  file_.commit();
}

void MotWriter::write_until(int64_t end) {
  trails_.release(end, [&](const tracking::Observation& seen) {
    file_.write(std::format("{},{},{:.2f},{:.2f},{:.2f},{:.2f},{:.3f},-1,-1,-1\n", seen.at.frame + 1, seen.track,
                            seen.box.left, seen.box.top, seen.box.width(), seen.box.height(), seen.score));
  });
}

}  // namespace saccade::counting
