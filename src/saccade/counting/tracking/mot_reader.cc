#include "saccade/counting/tracking/mot_reader.h"

#include <algorithm>
#include <cmath>

#include "saccade/base/error.h"
#include "saccade/base/text.h"

namespace saccade::tracking {
namespace {

constexpr size_t kMostPerFrame = 2000;
constexpr double kLastFrame = 1e9;
constexpr double kFarthestPixel = 1e6;

/// Commas, or else the semicolons, tabs or spaces that spreadsheets and NumPy write.
std::vector<std::string_view> fields_of(std::string_view line) {
  const char* separator = " ";
  for (const char* stronger : {",", "\t", ";"}) {
    if (line.find(stronger) != std::string_view::npos) separator = stronger;
  }
  if (*separator == '\t' &&
      (line.find(",\t") != std::string_view::npos || line.find("\t,") != std::string_view::npos)) {
    separator = ",";
  }
  std::vector<std::string_view> fields = split(line, separator);
  for (std::string_view& field : fields) {
    if (field.size() >= 2 && field.starts_with('"') && field.ends_with('"')) field = field.substr(1, field.size() - 2);
  }
  if (*separator == ' ') std::erase(fields, "");
  while (!fields.empty() && fields.back().empty()) fields.pop_back();
  return fields;
}

/// A comma that is left inside a field can only be a decimal mark.
std::optional<double> number_in(std::string_view field) {
  std::string text(field);
  std::ranges::replace(text, ',', '.');
  return to_number(text);
}

/// Columns are read by position, so names that say otherwise must not be ignored.
void check_header(const std::vector<std::string_view>& names) {
  if (names.size() < 6) return;  // a title
  const auto has = [&](size_t column, std::initializer_list<std::string_view> words) {
    return std::ranges::any_of(
        words, [&](std::string_view word) { return lower(names[column]).find(word) != std::string::npos; });
  };
  if (!has(0, {"frame"}) || !has(2, {"left", "x"}) || has(2, {"cent", "cx", "xc", "mid"}) || !has(4, {"w"}) ||
      !has(5, {"h"}) || (names.size() > 6 && !has(6, {"conf", "score", "prob"}))) {
    throw Error("the columns must be frame, id, left, top, width, height, score, in that order");
  }
}

void add_row(const std::vector<std::string_view>& fields, MotDetections& frames) {
  if (fields.size() < 6)
    throw Error("expected frame, id, left, top, width, height and score; found {} values", fields.size());
  const auto number = [&](size_t column, double least, double most, const char* what) {
    const std::optional<double> value = number_in(fields[column]);
    if (!value || *value < least || *value > most) throw Error("{} is not {}", quote(fields[column]), what);
    return *value;
  };
  const double frame = number(0, 1, kLastFrame, "a frame number; they start at 1");
  if (frame != std::floor(frame)) throw Error("{} is not a whole frame number", quote(fields[0]));
  const double left = number(2, -kFarthestPixel, kFarthestPixel, "a position in pixels");
  const double top = number(3, -kFarthestPixel, kFarthestPixel, "a position in pixels");
  const Detection detection{.box = {left, top, left + number(4, 0, kFarthestPixel, "a width"),
                                    top + number(5, 0, kFarthestPixel, "a height")},
                            .score = fields.size() > 6 ? number(6, -1e9, 1e9, "a score") : 1};
  if (detection.box.width() < 1e-3 || detection.box.height() < 1e-3) return;
  std::vector<Detection>& found = frames[static_cast<int64_t>(frame)];
  if (found.size() == kMostPerFrame) throw Error("frame {} is over the limit of {} detections", frame, kMostPerFrame);
  found.push_back(detection);
}

}  // namespace

MotDetections parse_mot(std::string_view text, const std::string& origin) {
  if (text.find('\0') != std::string_view::npos) throw Error("{}: not a UTF-8 text file", origin);
  if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
  MotDetections frames;
  bool titled = false;
  for (size_t line = 1; !text.empty(); ++line) {
    const size_t end = std::min(text.find_first_of("\r\n"), text.size());
    constexpr size_t kLongestLine = 65536;  // rows may end in an appearance vector
    const std::string_view row = trim(text.substr(0, end));
    text.remove_prefix(std::min(text.size(), end + (text.substr(end).starts_with("\r\n") ? 2 : 1)));
    try {
      if (row.size() > kLongestLine) throw Error("longer than the limit of {} characters", kLongestLine);
      const std::vector<std::string_view> fields = fields_of(row);
      if (fields.empty() || fields[0].starts_with('#')) continue;
      if (frames.empty() && !number_in(fields[0]) &&
          (fields.size() < 6 || !number_in(fields[2]) || !number_in(fields[4]))) {
        if (row.find_first_of(",;\t") != std::string_view::npos || lower(fields[0]).starts_with("frame"))
          check_header(fields);
        titled = true;
      } else {
        add_row(fields, frames);
      }
    } catch (const Error& error) {
      throw Error("{}: line {}: {}", origin, line, error.what());
    }
  }
  if (titled && frames.empty()) throw Error("{}: holds no rows of frame, id, left, top, width, height, score", origin);
  return frames;
}

}  // namespace saccade::tracking
