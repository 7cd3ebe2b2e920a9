#include "saccade/library/index/base_writer.h"

#include <unistd.h>

#include <cstring>
#include <numeric>

#include "saccade/base/error.h"
#include "saccade/library/index/packing.h"

namespace saccade::index {
namespace {

struct Lists {
  std::vector<ListEntry> entries = std::vector<ListEntry>(kCells);
  std::vector<float> cell_norms = std::vector<float>(kCells, kEmptyCell);
  std::string bytes;
};

Lists sort_into_cells(const Listing& listing, const Codebooks& codebooks) {
  const size_t code_bytes = code_bytes_for(codebooks.dimensions());
  const size_t slot = slot_bytes(code_bytes);
  std::vector<uint32_t> sizes(kCells), starts(kCells), placed(kCells);
  for (const uint16_t cell : listing.encoded.cells) ++sizes[cell];
  std::exclusive_scan(sizes.begin(), sizes.end(), starts.begin(), 0U);

  Lists lists;
  lists.bytes.resize(listing.ids.size() * slot);
  for (size_t row = 0; row < listing.ids.size(); ++row) {
    const size_t cell = listing.encoded.cells[row];
    const size_t place = placed[cell]++;
    char* const ids = &lists.bytes[starts[cell] * slot];
    char* const codes = ids + sizes[cell] * sizeof(int64_t);
    std::memcpy(ids + place * sizeof(int64_t), &listing.ids[row], sizeof(int64_t));
    std::memcpy(codes + place * code_bytes, &listing.encoded.codes[row * code_bytes], code_bytes);
  }
  for (size_t cell = 0; cell < kCells; ++cell) {
    const std::string_view list = std::string_view(lists.bytes).substr(starts[cell] * slot, sizes[cell] * slot);
    lists.entries[cell] = {starts[cell] + sizes[cell], checksum(list)};
    if (!list.empty()) lists.cell_norms[cell] = codebooks.cell_norm(cell);
  }
  return lists;
}

std::string head_of(const IndexSpec& spec, const Coverage& coverage, const Codebooks& codebooks, const Lists& lists) {
  BaseHeader header{.dimensions = static_cast<uint32_t>(spec.dimensions),
                    .owner_bytes = static_cast<uint32_t>(spec.owner.size()),
                    .coverage = coverage};
  std::string head = std::string(bytes_of<BaseHeader>({&header, 1})) + spec.owner;
  head.resize(padded(head.size()));
  head += bytes_of(codebooks.centroids());
  head += bytes_of(codebooks.code_words());
  head += bytes_of<float>(lists.cell_norms);
  head += bytes_of<ListEntry>(lists.entries);
  header.head_checksum = checksum(std::string_view(head).substr(kChecksummedFrom));
  std::memcpy(head.data(), &header, sizeof header);
  return head;
}

}  // namespace

Path draft_of(const Path& base) { return base.string() + ".draft"; }

void write_base(const IndexSpec& spec, const Coverage& coverage, const Codebooks& codebooks, const Listing& listing) {
  const Lists lists = sort_into_cells(listing, codebooks);
  const std::string head = head_of(spec, coverage, codebooks, lists);

  // Not an AtomicFile, whose abandoned drafts cannot be told from those that others are still writing.
  const Path draft = draft_of(spec.base);
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(std::fopen(draft.c_str(), "wbe"), std::fclose);
  const auto put = [&](std::string_view bytes) {
    return std::fwrite(bytes.data(), 1, bytes.size(), file.get()) == bytes.size();
  };
  if (file && put(head) && put(lists.bytes) && std::fflush(file.get()) == 0 && ::fsync(fileno(file.get())) == 0 &&
      std::rename(draft.c_str(), spec.base.c_str()) == 0) {
    return;
  }
  const std::string cause = std::generic_category().message(errno);
  std::remove(draft.c_str());
  throw Error("{}: cannot write: {}", spec.base.string(), cause);
}

}  // namespace saccade::index
