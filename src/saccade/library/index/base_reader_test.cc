#include "saccade/library/index/base_reader.h"

#include <cstring>

#include "saccade/library/index/base_search.h"
#include "saccade/library/index/packing.h"
#include "saccade/testing/index_fixture.h"

namespace saccade::index {
namespace {

class BadBase : public ShelfFixture {
 protected:
  BadBase() {
    grow_a_base();
    sound = testing::text_of(spec.base);
    head_bytes = sound.size() - kLeastRowsForBase * slot_bytes(code_bytes_for(spec.dimensions));
  }

  void expect_exact_then_rebuilt(const std::string& problem) {
    expect_true_answers();
    EXPECT_THAT(index.status(), ::testing::FieldsAre(0, std::ssize(stored), true, ::testing::HasSubstr(problem)));
    ASSERT_TRUE(index.merge());
    EXPECT_THAT(index.status(true), ::testing::FieldsAre(std::ssize(stored), 0, false, ""));
    expect_true_answers();
  }

  void replace_with_flipped(size_t first, size_t count = 1) {
    std::string bytes = sound;
    for (char& byte : std::span(bytes).subspan(first, count)) byte ^= 2;
    write_file(spec.base, bytes);
  }

  std::string sound;
  size_t head_bytes;
};

TEST_F(BadBase, Lost) {
  std::filesystem::remove(spec.base);
  expect_exact_then_rebuilt("");
}

TEST_F(BadBase, Truncated) {
  for (const size_t size : {size_t{0}, sizeof(BaseHeader) - 1, head_bytes - 1}) {
    std::filesystem::resize_file(spec.base, size);
    expect_true_answers();
    EXPECT_THAT(index.status().problem, ::testing::HasSubstr(size == 0 ? "is empty" : "is cut short"));
    write_file(spec.base, sound);
    EXPECT_EQ(index.status().problem, "");
  }
  std::filesystem::resize_file(spec.base, sound.size() - 1);
  expect_exact_then_rebuilt("bytes instead of");
}

TEST_F(BadBase, DamagedInItsHead) {
  replace_with_flipped(1000);
  expect_exact_then_rebuilt("has a damaged head");
}

TEST_F(BadBase, DamagedInTheListsThatASearchMeets) {
  replace_with_flipped(head_bytes, sound.size() - head_bytes);
  expect_exact_then_rebuilt("is damaged");
}

TEST_F(BadBase, DamagedInAListThatOnlyAThoroughCheckOrAMergeReads) {
  replace_with_flipped(sound.size() - 1);
  EXPECT_EQ(index.status().problem, "");
  EXPECT_THAT(VectorIndex(database, spec).status(true).problem, ::testing::HasSubstr("is damaged"));
  ASSERT_TRUE(index.merge());
  EXPECT_EQ(index.status(true).problem, "");
}

TEST_F(BadBase, OfAnotherOwner) {
  IndexSpec foreign = spec;
  foreign.owner = "another descriptor";
  ASSERT_TRUE(VectorIndex(database, foreign).merge());
  expect_exact_then_rebuilt("was made for other vectors");
}

TEST_F(BadBase, OfAFutureVersion) {
  replace_with_flipped(offsetof(BaseHeader, version) + 1);
  expect_exact_then_rebuilt("has version 513");
}

TEST_F(BadBase, AheadOfARestoredDatabase) {
  remove({kLeastRowsForBase});
  database.run("UPDATE sqlite_sequence SET seq = seq - 1");
  EXPECT_THAT(index.status().problem, ::testing::HasSubstr("never had"));
  ASSERT_EQ(add(random_unit()), kLeastRowsForBase);
  expect_exact_then_rebuilt("never had");
}

TEST_F(BadBase, Fuzzed) {
  // Mutations of the whole would nearly all land in the centroids, and stop at the checksum. So each goes into one
  // short stretch, and the head is sealed again.
  constexpr size_t kStretch = 80;
  const size_t entries = head_bytes - kCells * sizeof(ListEntry);
  const std::array starts{size_t{0}, size_t{1000}, entries - kStretch / 2, head_bytes - kStretch / 2};
  std::vector<std::string> samples(starts.size());
  for (size_t at = 0; at < starts.size(); ++at)
    samples[at] = static_cast<char>(at) + sound.substr(starts[at], kStretch);

  const Vector query = random_unit();
  int tried = 0;
  const int accepted = testing::fuzz(samples, [&](const std::string& sample) {
    ++tried;
    std::string bytes = sound;
    if (!sample.empty()) sample.copy(&bytes[starts[static_cast<uint8_t>(sample[0]) % starts.size()]], kStretch, 1);
    const uint32_t seal = checksum(std::string_view(bytes).substr(0, head_bytes).substr(kChecksummedFrom));
    std::memcpy(&bytes[offsetof(BaseHeader, head_checksum)], &seal, sizeof seal);
    BaseReader reader(bytes, spec);
    for (const int64_t id : BaseSearch(reader, nullptr).shortlist(query.data(), 10)) EXPECT_TRUE(stored.contains(id));
  });
  EXPECT_GT(accepted, 0);
  EXPECT_LT(accepted, tried);
}

}  // namespace
}  // namespace saccade::index
