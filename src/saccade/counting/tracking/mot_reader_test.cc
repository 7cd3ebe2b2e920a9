#include "saccade/counting/tracking/mot_reader.h"

#include <gmock/gmock.h>

#include "saccade/counting/tracking/tracker.h"
#include "saccade/testing/fixtures.h"

namespace saccade::tracking {
namespace {

using ::testing::HasSubstr;

const std::string kClean = "1,-1,10.5,20,30,40,0.9,-1,-1,-1\n2,-1,11,20,30,40,0.8,-1,-1,-1\n";

TEST(ParseMot, ReadsFilesAsPeopleSaveThem) {
  for (const std::string& text : std::vector<std::string>{
           kClean,
           std::string("\xEF\xBB\xBF") + "1, -1, 10.5, 20, 30, 40, 0.9\r\n\r\n2,-1,11,20,30,40,0.8,,\r\n,,,,\r\n",
           "2;-1;11;20;30;40;0,8\r1;-1;10,5;20;30;40;0,9",
           "# made by NumPy\n1.0e0 -1  10.5 20 30 40 0.9\n2 -1 11 20 30 40 0.8",
           std::string("Camera 3\nFrame\tid\tbb_left\tbb_top\tbb_width\tbb_height\tconf\n") +
               "\"1\"\t\t10.5\t20\t30\t40\t0.9\n2\t\t11\t20\t30\t40\t0.8"}) {
    const MotDetections frames = parse_mot(text, "");
    ASSERT_EQ(frames.size(), 2U) << text;
    EXPECT_EQ(frames.at(1).at(0).box, (Box{10.5, 20, 40.5, 60})) << text;
    EXPECT_EQ(frames.at(2).at(0).score, 0.8) << text;
  }
}

TEST(ParseMot, NamesTheLineAndTheFault) {
  const auto refusal = [](const std::string& text) { return testing::error_of([&] { parse_mot(text, "det.txt"); }); };
  EXPECT_THAT(refusal(kClean + "3,-1,1,2"), HasSubstr("det.txt: line 3: expected frame"));
  EXPECT_THAT(refusal(kClean + "3,-1,1,2,nan,4,1"), HasSubstr("'nan' is not a width"));
  EXPECT_THAT(refusal("0,-1,1,2,3,4,1"), HasSubstr("they start at 1"));
  for (const char* header :
       {"frame id x1 y1 x2 y2 score\n", "frame,id,cx,cy,w,h\n", "frame,id,x,y,w,h,class,score\n"}) {
    EXPECT_THAT(refusal(header + kClean), HasSubstr("the columns must be"));
  }
  EXPECT_THAT(refusal("hello"), HasSubstr("holds no rows"));
}

TEST(ParseMot, SurvivesFuzzingAndSoDoesTheTracker) {
  const auto parse_and_track = [](const std::string& text) {
    Tracker tracker({640, 480}, 0.5);
    for (const auto& [frame, detections] : parse_mot(text, "")) {
      for (const Observation& seen : tracker.update({frame * 0.2s, frame}, detections).observations)
        EXPECT_FALSE(seen.box.empty());
    }
  };
  EXPECT_GT(testing::fuzz({kClean + "3,-1,12,21,30,40,0.8\n4,-1,14,21,30,40,0.8\n"}, parse_and_track), 0);
}

}  // namespace
}  // namespace saccade::tracking
