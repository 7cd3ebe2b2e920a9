#include "saccade/inference/manifest.h"

#include <gmock/gmock.h>

#include "saccade/inference/catalogue.h"
#include "saccade/testing/fixtures.h"

namespace saccade::inference {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

// Version 1, with every key. It must open in all later releases.
const std::string kSample = R"(version: 1
name: yard
description: Finds forklifts
licence: MIT
model: best.onnx
head: yolov8
input: {channels: bgr, range: 255, mean: [1, 2, 3], std: [4, 5, 6], fit: stretch, size: 320x256}
classes: [forklift, person]
confidence: 0.6
)";

std::string refusal(const std::string& yaml) {
  return testing::error_of([&] { parse_manifest(yaml, "m.yaml"); });
}

TEST(Manifest, ReadsVersionOne) {
  const Manifest manifest = parse_manifest(kSample, "");
  EXPECT_EQ(manifest.name, "yard");
  EXPECT_EQ(manifest.model_file, "best.onnx");
  EXPECT_EQ(manifest.head, Head::kYolov8);
  EXPECT_TRUE(manifest.input.bgr && manifest.input.stretch);
  EXPECT_EQ(manifest.input.range, 255);
  EXPECT_THAT(manifest.input.mean, ElementsAre(1, 2, 3));
  EXPECT_THAT(manifest.input.deviation, ElementsAre(4, 5, 6));
  EXPECT_EQ(manifest.input.size, (Size{320, 256}));
  EXPECT_THAT(manifest.classes, ElementsAre("forklift", "person"));
  EXPECT_EQ(manifest.confidence, 0.6);
}

TEST(Manifest, ReadsFilesAsPeopleSaveThem) {
  const Manifest manifest = parse_manifest("\xEF\xBB\xBFHead: YOLO11 \r\n\r\nClasses:\r\n  1: van\r\n  0: car\r\n", "");
  EXPECT_EQ(manifest.head, Head::kYolov8);
  EXPECT_THAT(manifest.classes, ElementsAre("car", "van"));
  EXPECT_EQ(parse_manifest("head: yolox", "").classes.size(), 80U);
  EXPECT_EQ(parse_manifest("head: detr", "").classes.at(90), "toothbrush");
}

TEST(Manifest, TakesItsTextLiterally) {
  const Manifest manifest = parse_manifest("head: yolox\nname: ${PATH}\nclasses:\n- ${HOME}\n- !!str 7", "");
  EXPECT_EQ(manifest.name, "${PATH}");
  EXPECT_THAT(manifest.classes, ElementsAre("${HOME}", "7"));
}

TEST(Manifest, NamesTheLineAndTheFault) {
  EXPECT_THAT(refusal("head: yolox\nclases: [a]"),
              HasSubstr("m.yaml: line 2: 'clases' is no setting of the file; did you mean 'classes'?"));
  EXPECT_THAT(refusal("head: ssd"), HasSubstr("head: cannot be 'ssd'; choose from yolox, yolov5"));
  EXPECT_THAT(refusal("head: yolox\nhead: detr"), HasSubstr("given twice"));
  EXPECT_THAT(refusal("name: x"), HasSubstr("'head' is missing"));
  EXPECT_THAT(refusal("version: 2\nnew: 1"), HasSubstr("needs a newer Saccade"));
  EXPECT_THAT(refusal("head: yolox\ninput: {std: [0, 1, 1]}"), HasSubstr("line 2"));
  EXPECT_THAT(refusal(std::string(100000, '[')), HasSubstr("m.yaml"));
}

TEST(Manifest, SurvivesFuzzing) {
  EXPECT_GT(testing::fuzz({kSample, "head: detr\nclasses:\n  0: a\n  3: b\n"},
                          [](const std::string& text) { EXPECT_FALSE(parse_manifest(text, "").classes.empty()); }),
            0);
}

TEST(Catalogue, PrefersTheUsersFolderToTheCache) {
  const testing::Scratch scratch;
  const testing::ScopedVariable cache("XDG_CACHE_HOME", scratch / "cache");
  const testing::ScopedVariable own("SACCADE_MODELS", scratch / "own");
  EXPECT_EQ(find_model("yolox-s").file, scratch / "cache/saccade/models/yolox-s/model.onnx");
  for (const char* name : {"own/yolox-s", "own/yard"}) std::filesystem::create_directories(scratch / name);
  write_file(scratch / "own/yolox-s/model.onnx", "");
  write_file(scratch / "own/yard/model.yaml", kSample);
  EXPECT_EQ(find_model("YOLOX-S").file, scratch / "own/yolox-s/model.onnx");
  EXPECT_EQ(find_model("yard").file, scratch / "own/yard/best.onnx");

  std::vector<std::string> warnings;
  const std::vector<Model> models = list_models(warnings);
  ASSERT_EQ(models.size(), 19U);
  for (size_t i = 1; i < 17; ++i) EXPECT_EQ(models[i].manifest.source.value().sha256.size(), 64U);
  EXPECT_THAT(testing::error_of([] { find_model("yolox-huge"); }), HasSubstr("no such model"));
}

}  // namespace
}  // namespace saccade::inference
