#include "saccade/library/signs/text_reader.h"

#include <algorithm>

#include "saccade/base/error.h"
#include "saccade/library/signs/line_image.h"
#include "saccade/library/signs/tesseract.h"
#include "saccade/library/signs/text_lines.h"
#include "saccade/library/signs/working_size.h"

namespace saccade::signs {
namespace {

constexpr double kGreatPromise = 1;  ///< Such a line is likely text, even if its first reading fails.

/// One reading of one line.
struct Attempt {
  TextLine line;
  Segmentation segmentation = Segmentation::kLevel;
  Image<uint8_t> cleaned;
  RecognisedText recognised;  ///< Of the words that are believed.
  double worth = 0;           ///< Their letters, weighted by confidence.
  bool sure = false;          ///< No other reading is needed.
  bool hopeful = false;       ///< Another reading may do better.
};

/// Counts letters and digits, and takes all characters beyond Latin-1 but punctuation and symbols for letters.
int letters_in(std::string_view text) {
  return static_cast<int>(std::ranges::count_if(
      text, [](unsigned char byte) { return byte < 0x80 ? std::isalnum(byte) != 0 : byte >= 0xC3 && byte != 0xE2; }));
}

void believe(Attempt& attempt, const std::vector<RecognisedText>& words, double confidence) {
  double letters = 0, believed = 0, scores = 0, least = 1;
  bool anchored = false;
  for (const RecognisedText& word : words) {
    const int count = letters_in(word.text);
    letters += count;
    if (count > 0) least = std::min<double>(least, word.score);
    attempt.hopeful |= count >= 3 && word.score >= 0.2;
    if (word.score < confidence || (count == 0 && word.text != "&")) continue;
    // Any texture yields short words, so a line needs a long one, or a very sure one.
    anchored |= (count >= 4 && word.score >= confidence + 0.25 * (1 - confidence)) || (count == 3 && word.score >= 0.9);
    attempt.recognised.text += (attempt.recognised.text.empty() ? "" : " ") + word.text;
    believed += count;
    scores += count * word.score;
    attempt.worth += count * std::pow(word.score, 3);
  }
  anchored |= believed >= 6 && believed >= 0.7 * letters;
  if (!anchored) attempt.worth = 0;
  attempt.recognised.score = scores / std::max(believed, 1.0);
  attempt.sure = anchored && least >= 0.92;
}

/// Reads one frame's lines, best first, until too many have failed. Lines that have not changed are not read again.
class FrameReading {
 public:
  FrameReading(Tesseract& tesseract, double confidence, Channels channels, std::vector<Attempt> earlier)
      : tesseract_(tesseract), confidence_(confidence), channels_(std::move(channels)) {
    for (Attempt& attempt : earlier)
      if (looks_the_same(attempt.cleaned, cleaned_line(channels_, attempt.line, attempt.segmentation)))
        (attempt.sure ? attempts_ : unchanged_).push_back(std::move(attempt));
  }

  std::vector<Attempt> run(const StopFlag* stop) && {
    for (const TextLine& line : find_lines(channels_)) {
      if (patience_ <= 0 || length_left_ <= 0 || (stop != nullptr && stop->requested())) break;
      if (!deserves_reading(line)) continue;
      const Attempt& first = attempt(line, Segmentation::kLevel);
      if (!first.sure && (first.hopeful || line.promise >= kGreatPromise)) attempt(line, Segmentation::kColour);
    }
    return std::move(attempts_);
  }

 private:
  [[nodiscard]] bool deserves_reading(const TextLine& line) const {
    int tries = 0, like_tries = 0;
    bool hopeful = line.promise >= kGreatPromise;
    for (const Attempt& done : attempts_) {
      const double covered = coverage(line.box, done.line.box.grown(0.3 * done.line.box.height()));
      if (done.sure && covered > 0.9) return false;
      // A doubtful, taller line across text that is already read is that text with its background.
      if (done.sure && line.promise < 0 && line.box.height() > 1.5 * done.line.box.height() &&
          nesting(line.box, done.line.box) > 0.4)
        return false;
      if (covered < 0.8) continue;
      if (done.worth > 0 && line.promise < done.line.promise - 4) return false;
      if (done.segmentation != Segmentation::kLevel) continue;
      ++tries;
      like_tries +=
          done.line.light == line.light && done.line.channel == line.channel && overlap(line.box, done.line.box) > 0.5;
      hopeful |= done.hopeful;
    }
    return hopeful ? like_tries < 2 && tries < 4 : like_tries < 1 && tries < 3;
  }

  const Attempt& attempt(const TextLine& line, Segmentation segmentation) {
    const auto known = std::ranges::find_if(unchanged_, [&](const Attempt& old) {
      return old.segmentation == segmentation && old.line.light == line.light && old.line.channel == line.channel &&
             old.line.level == line.level && overlap(old.line.box, line.box) > 0.9;
    });
    Attempt& attempt = attempts_.emplace_back(known != unchanged_.end() ? *known : Attempt{line, segmentation});
    if (known == unchanged_.end()) {
      attempt.cleaned = cleaned_line(channels_, line, segmentation);
      believe(attempt, tesseract_.words_in(scaled_for_ocr(attempt.cleaned)), confidence_);
    }
    length_left_ -= 2 + line.box.width() / line.box.height();
    patience_ += attempt.worth > 0 ? 1 : line.promise >= kGreatPromise ? -0.4 : -1;
    return attempt;
  }

  Tesseract& tesseract_;
  double confidence_;
  Channels channels_;
  std::vector<Attempt> unchanged_, attempts_;
  double patience_ = 6;        ///< How many more attempts may fail than succeed.
  double length_left_ = 6000;  ///< In line heights: a dense page, twice over.
};

/// The best reading of each place, in reading order.
std::vector<RecognisedText> best_texts(std::vector<Attempt>& attempts) {
  std::ranges::stable_sort(attempts, std::greater{}, &Attempt::worth);
  std::vector<RecognisedText> texts;
  for (const Attempt& attempt : attempts) {
    const auto clashes = [&](const RecognisedText& kept) { return nesting(kept.box, attempt.line.box) > 0.4; };
    if (attempt.worth > 0 && std::ranges::none_of(texts, clashes))
      texts.push_back({attempt.recognised.text, attempt.line.box, attempt.recognised.score});
  }
  std::ranges::sort(texts, {}, [](const RecognisedText& recognised) { return recognised.box.centre().y; });
  for (auto row = texts.begin(); row != texts.end();) {
    const auto end = std::find_if(row, texts.end(),
                                  [&](const RecognisedText& next) { return next.box.centre().y > row->box.bottom; });
    std::ranges::sort(row, end, {}, [](const RecognisedText& recognised) { return recognised.box.left; });
    row = end;
  }
  return texts;
}

}  // namespace

TextReader::TextReader(const TextOptions& options) : options_(options) {
  if (options.lines < 16) throw UsageError("text cannot be read at {} lines; the least is 16", options.lines);
  if (!(options.confidence >= 0 && options.confidence <= 1))
    throw UsageError("the confidence for text must be from 0 to 1, not {}", options.confidence);
  tesseract_ = std::make_shared<Tesseract>(options.languages);
}

std::string TextReader::version() const { return Tesseract::version(); }

std::vector<std::vector<RecognisedText>> TextReader::read(std::span<const Frame> frames, const StopFlag* stop,
                                                          const std::function<bool(size_t)>& unchanged) const {
  std::vector<std::vector<RecognisedText>> texts(frames.size());
  std::vector<Attempt> attempts;
  for (size_t i = 0; i < frames.size() && (stop == nullptr || !stop->requested()); ++i) {
    // One line of subtitles looks much like the next.
    if (i > 0 && unchanged && texts[i - 1].empty() && unchanged(i)) continue;
    const Size full = frames[i].size, size = working_size(full, options_.lines);
    if (i > 0 && full != frames[i - 1].size) attempts.clear();
    attempts =
        FrameReading(*tesseract_, options_.confidence, channels_of(frames[i], size), std::move(attempts)).run(stop);
    texts[i] = best_texts(attempts);
    for (RecognisedText& recognised : texts[i])
      recognised.box = recognised.box.stretched(1.0 * full.width / size.width, 1.0 * full.height / size.height);
  }
  return texts;
}

}  // namespace saccade::signs
