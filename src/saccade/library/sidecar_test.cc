#include "saccade/library/sidecar.h"

#include <gmock/gmock.h>

#include "saccade/testing/fixtures.h"

namespace saccade::library {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

const std::string kDownloaded =
    R"({"id": "x", "title": " A storm ", "formats": [{"url": "https://example.org/1", "http_headers": {"a": "b"}}],
  "webpage_url": "https://example.org/watch", "uploader": "Ann", "like_count": 1200, "upload_date": "20240131",
  "tags": ["Storm", "#ÉTÉ"], "categories": ["News"], "thumbnail": "https://example.org/x.jpg", "timestamp": null})";

Fields parsed(const std::string& text) {
  std::vector<std::string> warnings;
  Fields fields = parse_sidecar(text, "x.json", warnings);
  EXPECT_THAT(warnings, ::testing::IsEmpty());
  return fields;
}

TEST(Sidecar, ReadsWhatADownloaderWrites) {
  for (const std::string& text : {kDownloaded, "\xEF\xBB\xBF" + kDownloaded + "\r\n"}) {
    const Fields fields = parsed(text);
    EXPECT_EQ(fields.get<std::string>("title"), "A storm");
    EXPECT_EQ(fields.get<std::string>("page"), "https://example.org/watch");
    EXPECT_EQ(fields.get<double>("likes"), 1200);
    EXPECT_EQ(fields.get<double>("date"), 1706659200);
    EXPECT_THAT(fields.tags(), ElementsAre("news", "storm", "été"));
  }
}

TEST(Sidecar, ReadsValuesAsPeopleTypeThem) {
  for (const char* date : {"\"2024-01-31\"", "20240131", "1706659200", "1706659200000", "\"2024-01-31 00:00:00\"",
                           "\"2024-01-31T01:00:00+01:00\"", "{\"timestamp\": \"1706659200\"}"})
    EXPECT_EQ(parsed(std::format("{{\"Date\": {}}}", date)).get<double>("date"), 1706659200) << date;
  EXPECT_EQ(parsed(R"({"likes": " 1,200 "})").get<double>("likes"), 1200);
  EXPECT_THAT(parsed(R"({"tags": "sea, Old Town"})").tags(), ElementsAre("old town", "sea"));
}

TEST(Sidecar, NamesWhatIsAmbiguous) {
  std::vector<std::string> warnings;
  EXPECT_TRUE(parse_sidecar(R"({"date": "01/02/2024", "likes": "1.2k"})", "x.json", warnings).empty());
  EXPECT_THAT(warnings, ElementsAre(HasSubstr("1.2k"), HasSubstr("01/02/2024")));
  EXPECT_THAT(testing::error_of([&] { parse_sidecar("[1]", "x.json", warnings); }), HasSubstr("x.json"));
}

TEST(Sidecar, TakesNoDigitsForUnixTimeThatMayBeADate) {
  for (const char* date : {"202401311200", "20240131120000", "2024", "9999999999"}) {
    std::vector<std::string> warnings;
    EXPECT_TRUE(parse_sidecar(std::format("{{\"date\": {}}}", date), "x.json", warnings).empty()) << date;
    EXPECT_THAT(warnings, ElementsAre(HasSubstr(date)));
  }
}

TEST(Sidecar, ReadsWhatAGalleryDownloaderWrites) {
  const Fields fields = parsed(R"({"page": 3, "url": "https://example.org/3", "author": {"id": 7, "name": "Ann"}})");
  EXPECT_EQ(fields.get<std::string>("page"), "https://example.org/3");
  EXPECT_EQ(fields.get<std::string>("uploader"), "Ann");
}

TEST(Sidecar, SurvivesMutationAndDepth) {
  std::vector<std::string> warnings;
  EXPECT_GT(testing::fuzz({kDownloaded}, [&](const std::string& text) { parse_sidecar(text, "x.json", warnings); }), 0);
  EXPECT_EQ(parsed(R"({"title": "deep", "x": )" + std::string(100'000, '[') + std::string(100'000, ']') + "}").size(),
            1);
}

}  // namespace
}  // namespace saccade::library
