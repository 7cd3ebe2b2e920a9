// Counts vehicles and shots in frames that it is given, as by: ffmpeg -i road.mp4 -f rawvideo -pix_fmt bgr24 -
#include <saccade/count.h>
#include <saccade/shots.h>

#include <cstdio>
#include <iostream>

int main(int argc, char** argv) try {
  if (argc != 4) throw std::runtime_error("usage: count_frames WIDTH HEIGHT FPS < FRAMES");
  const int width = std::stoi(argv[1]), height = std::stoi(argv[2]);
  const double fps = std::stod(argv[3]);
  std::vector<std::uint8_t> pixels(std::size_t{3} * width * height);

  saccade::CountSettings settings;
  settings.site.lines = {{"road", {0, 0.75, 1, 0.75}}};
  settings.classes = {"vehicle"};
  saccade::Counter counter(settings, fps);
  saccade::ShotFinder finder(fps);
  std::size_t shots = 0;

  while (std::fread(pixels.data(), pixels.size(), 1, stdin) == 1) {
    const saccade::FrameView frame{pixels.data(), width, height, saccade::FrameView::Format::kBgr};
    for (const saccade::SiteEvent& event : counter.push(frame).events)
      std::cerr << event.class_name << ' ' << event.track << " at " << event.time.count() << " s\n";
    shots += finder.push(frame).size();
  }
  counter.finish();
  shots += finder.finish().size();
  const saccade::LineTotal road = counter.lines()[0];
  std::cout << road.forward << " down, " << road.backward << " up, in " << shots << " shots\n";
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
