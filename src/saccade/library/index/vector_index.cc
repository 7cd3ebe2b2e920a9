#include "saccade/library/index/vector_index.h"

#include <faiss/utils/distances.h>

#include <cmath>

#include "saccade/library/index/base_search.h"
#include "saccade/library/index/base_writer.h"
#include "saccade/library/index/current_base.h"
#include "saccade/library/index/log_cache.h"
#include "saccade/library/index/merge.h"

namespace saccade::index {
namespace {

using Answers = std::vector<std::vector<Neighbour>>;

/// An `among` up to this long is read from the table, row by row.
constexpr size_t kMostForExactAmong = 16'384;

/// Codes rank only roughly, so this many are compared by their stored vectors.
size_t candidates_for(size_t count) { return 2 * count + 10; }

std::optional<FileLock> lock_for_merge(const Path& base) {
  const std::string refusal = "is being merged";
  try {
    return FileLock(base.string() + ".lock", refusal);
  } catch (const Error& error) {
    if (error.what() != refusal) throw;
    return std::nullopt;
  }
}

}  // namespace

class VectorIndex::State {
 public:
  State(store::Database& database, IndexSpec spec)
      : spec_(std::move(spec)), table_(database, spec_), base_(spec_), log_(table_) {
    if (spec_.dimensions < 1) throw Error("{}: vectors cannot have {} dimensions", spec_.table, spec_.dimensions);
  }

  Answers search(std::span<const float> queries, int count, const std::vector<int64_t>* among) {
    if (queries.size() % spec_.dimensions != 0)
      throw Error("{} numbers do not make queries of {} dimensions", queries.size(), spec_.dimensions);
    if (!std::ranges::all_of(queries, [](float value) { return std::abs(value) < 2; }))
      throw Error("a query is not a unit vector");
    Answers answers(queries.size() / spec_.dimensions);
    if (count < 1 || answers.empty()) return answers;
    keep_faiss_to_one_thread();
    base_.follow_file();
    table_.in_snapshot([&] {
      const bool few = among != nullptr && among->size() <= kMostForExactAmong;
      answers = few ? search_exactly(table_.find_all(*among), queries, count) : search_all(queries, count, among);
    });
    return answers;
  }

  Status status(bool thorough) {
    base_.follow_file();
    Status status;
    table_.in_snapshot([&] {
      const BaseReader* const base = thorough ? checked_base() : base_.usable_with(table_);
      status.in_base = base != nullptr ? base->coverage().rows : 0;
      status.in_log = table_.count_after(base != nullptr ? base->coverage().last_id : 0);
      status.problem = base_.problem();
      const int64_t limit = base != nullptr ? longest_log(status.in_base) : kLeastRowsForBase;
      status.merge_due = status.in_log >= limit || !status.problem.empty();
    });
    return status;
  }

  bool merge(const StopFlag* stop) {
    const auto lock = lock_for_merge(spec_.base);
    if (!lock) return false;
    std::error_code ignored;
    std::filesystem::remove(draft_of(spec_.base), ignored);
    keep_faiss_to_one_thread();
    base_.follow_file();
    return merge_into_base(spec_, table_, checked_base(), stop);
  }

 private:
  BaseReader* checked_base() try {
    BaseReader* const base = base_.usable_with(table_);
    if (base != nullptr) base->check_lists();
    return base;
  } catch (const LostBase& reason) {
    base_.reject(reason);
    return nullptr;
  }

  Answers search_all(std::span<const float> queries, size_t count, const std::vector<int64_t>* among) {
    if (BaseReader* const base = base_.usable_with(table_)) {
      try {
        Answers answers = log_.search(base->coverage().last_id, queries, count, among);
        BaseSearch search(*base, among);
        const size_t wanted = std::min<size_t>(candidates_for(count), 2 * base->coverage().rows + 1);
        for (size_t at = 0; at < answers.size(); ++at) {
          add_from_base(search, &queries[at * spec_.dimensions], wanted, answers[at]);
          keep_nearest(answers[at], count);
        }
        return answers;
      } catch (const LostBase& reason) {
        base_.reject(reason);
      }
    }
    return log_.search(0, queries, count, among);
  }

  /// Deleted rows stay in the base until a merge. If they crowd the shortlist, a longer one is drawn.
  void add_from_base(BaseSearch& search, const float* query, size_t wanted, std::vector<Neighbour>& neighbours) const {
    for (size_t length = wanted;; length *= 4) {
      const std::vector<int64_t> ids = search.shortlist(query, length);
      std::vector<Neighbour> live;
      for (size_t at = 0; at < ids.size() && live.size() < wanted; ++at) {
        if (const auto bytes = table_.find(ids[at]))
          live.push_back({ids[at], faiss::fvec_inner_product(query, unpack(*bytes).data(), spec_.dimensions)});
      }
      if (4 * live.size() >= 3 * wanted || ids.size() < length) {
        neighbours.insert(neighbours.end(), live.begin(), live.end());
        return;
      }
    }
  }

  IndexSpec spec_;
  VectorTable table_;
  CurrentBase base_;
  LogCache log_;
};

VectorIndex::VectorIndex(store::Database& database, IndexSpec spec)
    : state_(std::make_unique<State>(database, std::move(spec))) {}
VectorIndex::~VectorIndex() = default;

Answers VectorIndex::search(std::span<const float> queries, int count, const std::vector<int64_t>* among) {
  return state_->search(queries, count, among);
}

VectorIndex::Status VectorIndex::status(bool thorough) { return state_->status(thorough); }

bool VectorIndex::merge(const StopFlag* stop) { return state_->merge(stop); }

}  // namespace saccade::index
