// Tracks and counts another detector's boxes. Each line is one frame of 640x360 at 25 a second, and has
// LEFT TOP RIGHT BOTTOM SCORE for each box.
#include <saccade/tracking.h>

#include <iostream>
#include <sstream>

namespace {

std::vector<saccade::DetectedObject> boxes_in(const std::string& line) {
  std::vector<saccade::DetectedObject> boxes;
  std::istringstream numbers(line);
  for (saccade::DetectedObject one;
       numbers >> one.box.left >> one.box.top >> one.box.right >> one.box.bottom >> one.score;)
    boxes.push_back(one);
  return boxes;
}

}  // namespace

int main() try {
  saccade::CountingSite site;
  site.lines = {{"road", {0, 0.75, 1, 0.75}}};
  saccade::Tracker tracker({640, 360, 25});
  saccade::TrackCounter counter(site, 640, 360);

  for (std::string line; std::getline(std::cin, line);) counter.update(tracker.update(boxes_in(line)));
  counter.finish();
  std::cout << counter.lines()[0].forward << " down, " << counter.lines()[0].backward << " up\n";
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
