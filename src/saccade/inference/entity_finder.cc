#include "saccade/inference/entity_finder.h"

#include <algorithm>
#include <map>
#include <mutex>
#include <unordered_map>

#include "saccade/base/error.h"
#include "saccade/inference/softmax.h"
#include "saccade/inference/tensor_model.h"
#include "saccade/inference/usual_case.h"

namespace saccade::inference {

/// What the model takes a word for.
struct WordTag {
  std::string_view kind;  ///< Empty outside names.
  bool begins = false;
  float score = 0;
};

namespace {

// A passage, with its margins, stays within BERT's 512 positions.
constexpr size_t kMostPiecesOfWord = 24;
constexpr size_t kPassagePieces = 160;
constexpr size_t kMarginWords = 6;
constexpr size_t kBatchPieces = 192;  // more would spend on attention what is saved on reading weights

/// From a class such as "B-LOC".
WordTag tag_of_class(std::string_view name) {
  static const std::map<std::string_view, std::string_view> kKinds{
      {"PER", "person"}, {"LOC", "place"}, {"ORG", "organisation"}};
  if (name == "O") return {};
  const auto kind = kKinds.find(name.substr(name.find('-') + 1));
  return {kind != kKinds.end() ? kind->second : "other", name.starts_with("B-")};
}

/// Passages that are read in one run, each unseen by the others.
struct PassageBatch {
  std::vector<int64_t> tokens, positions;
  std::vector<WordTag*> tags;  ///< Per token: where its verdict goes, if it starts a word that is asked about.

  [[nodiscard]] std::vector<float> mask() const {
    constexpr float kUnseen = -1e4F;
    const size_t count = tokens.size();
    std::vector<float> mask(count * count, kUnseen);
    for (size_t row = 0; row < count; ++row) {
      for (size_t column = row - positions[row]; column <= row; ++column)
        mask[row * count + column] = mask[column * count + row] = 0;
    }
    return mask;
  }
};

struct TaggedLine {
  std::vector<Word> words;
  std::vector<WordTag> tags;

  [[nodiscard]] std::vector<Entity> entities(double least_score) const {
    const auto touches_previous = [&](size_t i) { return words[i - 1].text.end() == words[i].text.begin(); };
    std::vector<Entity> found;
    for (size_t first = 0; first < words.size(); ++first) {
      const std::string_view kind = tags[first].kind;
      if (kind.empty() || words[first].is_punctuation) continue;
      size_t last = first;
      float sum = tags[first].score;
      int count = 1;
      for (size_t i = first + 1; i < words.size() && tags[i].kind == kind; ++i) {
        if (tags[i].begins && !touches_previous(i)) break;
        if (words[i].is_punctuation) continue;
        last = i;
        sum += tags[i].score;
        ++count;
      }
      if (sum / count >= least_score) {
        found.push_back({{words[first].text.begin(), words[last].text.end()}, std::string(kind), 0, sum / count});
      }
      first = last;
    }
    return found;
  }
};

}  // namespace

class EntityFinder::Reader {
 public:
  Reader(const Model& model, int threads, InferenceClient inference, const RuntimeOptions& runtime)
      : model_(model), tagger_(model.file, for_byte_weights(runtime), threads, std::move(inference)) {
    for (const std::string& name : model.manifest.classes) classes_.push_back(tag_of_class(name));
  }

  std::vector<Entity> find(std::span<const std::string> lines, const StopFlag* stop) {
    std::unordered_map<std::string_view, TaggedLine> distinct;
    PassageBatch batch;
    for (const std::string& text : lines) {
      if (stop != nullptr && stop->requested()) break;
      const auto [entry, fresh] = distinct.try_emplace(text);
      if (fresh) read(text, entry->second, batch, stop);
    }
    run(batch, stop);

    std::vector<Entity> entities;
    for (size_t line = 0; line < lines.size(); ++line) {
      for (Entity& entity : distinct[lines[line]].entities(model_.manifest.confidence)) {
        entity.line = line;
        entities.push_back(std::move(entity));
      }
    }
    return entities;
  }

 private:
  const WordPieces& vocabulary() {
    const std::scoped_lock lock(reading_);
    if (!vocabulary_) vocabulary_.emplace(model_.vocabulary_file());
    return *vocabulary_;
  }

  /// Adds the line to the batch, which is run whenever it is full. A long line goes in overlapping passages.
  void read(std::string_view text, TaggedLine& line, PassageBatch& batch, const StopFlag* stop) {
    line.words = split_words(text);
    line.tags.resize(line.words.size());
    if (std::ranges::all_of(line.words, &Word::is_punctuation)) return;
    const WordPieces& known = vocabulary();
    std::vector<std::vector<int64_t>> pieces;
    for (const std::string& word : in_usual_case(line.words, known)) {
      pieces.push_back(known.encode(word));
      if (pieces.back().size() > kMostPiecesOfWord) pieces.back().resize(kMostPiecesOfWord);
    }

    for (size_t first = 0, end = 0; first < pieces.size(); first = end) {
      size_t length = 0;
      while (end < pieces.size() && length < kPassagePieces) length += pieces[end++].size();
      if (batch.tokens.size() + length > kBatchPieces) run(batch, stop);
      int64_t position = 0;
      const auto add = [&](int64_t token, WordTag* tag) {
        batch.tokens.push_back(token);
        batch.positions.push_back(position++);
        batch.tags.push_back(tag);
      };
      add(known.opening(), nullptr);
      for (size_t word = first - std::min(first, kMarginWords); word < std::min(end + kMarginWords, pieces.size());
           ++word) {
        WordTag* tag = word >= first && word < end ? &line.tags[word] : nullptr;
        for (const int64_t token : pieces[word]) add(token, std::exchange(tag, nullptr));
      }
      add(known.closing(), nullptr);
    }
  }

  /// Leaves the batch empty.
  void run(PassageBatch& waiting, const StopFlag* stop) const {
    const PassageBatch batch = std::exchange(waiting, {});
    if (batch.tokens.empty() || (stop != nullptr && stop->requested())) return;
    const int64_t count = std::ssize(batch.tokens);
    const std::vector<float> mask = batch.mask();
    const std::vector<TensorInput> inputs{
        {{1, count}, batch.tokens}, {{1, count}, batch.positions}, {{1, 1, count, count}, mask}};
    tagger_.use([&](Session& session) {
      const std::vector<TensorView> outputs = session.run(inputs);
      if (outputs.empty() || outputs[0].shape != Shape{1, count, std::ssize(classes_)}) {
        throw Error("{}: an entities head gives [1, tokens, {}] for its manifest's classes, but this model does not",
                    model_.file.string(), classes_.size());
      }
      for (size_t i = 0; i < batch.tags.size(); ++i) {
        if (batch.tags[i] != nullptr)
          *batch.tags[i] = verdict(outputs[0].values.subspan(i * classes_.size(), classes_.size()));
      }
    });
  }

  /// The score is that of the kind, whether or not the word begins a name.
  [[nodiscard]] WordTag verdict(std::span<const float> logits) const {
    const std::vector<float> shares = as_distribution(logits);
    WordTag tag = classes_[std::ranges::max_element(shares) - shares.begin()];
    for (size_t i = 0; i < shares.size(); ++i) tag.score += classes_[i].kind == tag.kind ? shares[i] : 0;
    tag.score = std::min(tag.score, 1.0F);
    return tag;
  }

  Model model_;
  TensorModel tagger_;
  std::vector<WordTag> classes_;
  std::mutex reading_;
  std::optional<WordPieces> vocabulary_;
};

EntityFinder::EntityFinder(const Model& model, int threads, InferenceClient inference, const RuntimeOptions& runtime) {
  require_head(model, Head::kEntities);
  reader_ = std::make_shared<Reader>(model, threads, std::move(inference), runtime);
}

std::vector<Entity> EntityFinder::find(std::span<const std::string> lines, const StopFlag* stop) const {
  return reader_->find(lines, stop);
}

}  // namespace saccade::inference
