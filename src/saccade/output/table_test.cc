#include "saccade/output/table.h"

#include <gtest/gtest.h>

namespace saccade::output {
namespace {

TEST(Csv, KeepsTextAsText) {
  EXPECT_EQ(csv_line({"a,b", "say \"hi\"", "=1+1", "@x", "-2.5", ""}), "\"a,b\",\"say \"\"hi\"\"\",'=1+1,'@x,-2.5,\n");
}

TEST(TextTable, AlignsByCharacters) {
  EXPECT_EQ(text_table({{"Line", "Total"}, {"été", "7"}}), "Line  Total\nété       7\n");
}

}  // namespace
}  // namespace saccade::output
