#include "saccade/media/file_blocks.h"

#include <gmock/gmock.h>

#include <sstream>

#include "saccade/testing/fixtures.h"

namespace saccade::media {
namespace {

std::string sample_file(const std::string& name, const std::string& options = "-frames:v 1") {
  const testing::Scratch scratch;
  return testing::text_of(testing::ffmpeg("-f lavfi -i testsrc2=32x24:d=0.2 " + options, scratch / name));
}

std::vector<std::string> labels_in(const std::set<InventoryItem>& items) {
  std::vector<std::string> labels;
  std::ranges::transform(items, std::back_inserter(labels), &InventoryItem::label);
  return labels;
}

TEST(FileBlocks, APlainPictureHasNoneAndWhatFollowsItsEndIsOne) {
  for (const char* name : {"a.jpg", "a.png", "a.webp"}) {
    const std::string plain = sample_file(name);
    EXPECT_EQ(picture_blocks(plain).kind, Inventory::Kind::kPicture) << name;
    EXPECT_THAT(labels_in(picture_blocks(plain).items), ::testing::IsEmpty()) << name;
    EXPECT_THAT(labels_in(picture_blocks(plain + "a motion photo").items),
                ::testing::ElementsAre("data after the file's end"));
    EXPECT_EQ(picture_blocks(plain.substr(0, plain.size() - 9)).kind, Inventory::Kind::kOther) << name;
  }
}

TEST(FileBlocks, AMoviesUnknownBoxesAreListed) {
  const auto labels_of = [](const std::string& bytes) {
    std::istringstream file(bytes);
    std::set<InventoryItem> items;
    EXPECT_TRUE(add_movie_boxes(file, items));
    return labels_in(items);
  };
  const std::string plain = sample_file("a.mp4", "-c:v mpeg4");
  EXPECT_THAT(labels_of(plain), ::testing::IsEmpty());
  EXPECT_THAT(labels_of(plain + std::string("\0\0\0\14gyroXYZ!", 12)), ::testing::ElementsAre("other metadata"));
  EXPECT_THAT(labels_of(plain + "no box at all"), ::testing::ElementsAre("data after the file's end"));
}

TEST(FileBlocks, SurviveFuzzing) {
  const std::vector samples{sample_file("a.jpg"), sample_file("a.png"), sample_file("a.webp"), sample_file("a.tif"),
                            sample_file("a.mp4", "-c:v mpeg4 -metadata title=A")};
  testing::fuzz(samples, [](const std::string& bytes) {
    Inventory inventory = picture_blocks(bytes);
    EXPECT_GE(inventory.pages, 1);
    std::istringstream file(bytes);
    add_movie_boxes(file, inventory.items);
  });
}

}  // namespace
}  // namespace saccade::media
