#include "saccade/library/match/picture_store.h"

#include <fcntl.h>
#include <unistd.h>

#include <system_error>
#include <utility>

#include "saccade/base/text.h"

namespace saccade::match {
namespace {

/// Not /tmp, which is often held in memory.
std::string overflow_folder() { return environment("TMPDIR").value_or("/var/tmp"); }

[[noreturn]] void fail_to_overflow(int cause) {
  throw std::system_error(cause, std::generic_category(),
                          "a long video's thumbnails cannot be kept in " + overflow_folder() + " (see TMPDIR)");
}

std::FILE* nameless_file() {
  std::string name = overflow_folder() + "/saccade-XXXXXX";
  const int descriptor = mkostemp(name.data(), O_CLOEXEC);
  if (descriptor < 0) fail_to_overflow(errno);
  unlink(name.c_str());
  return fdopen(descriptor, "w+b");
}

size_t bytes_in(const Picture& picture) { return picture.luma.size() + std::span(picture.colour).size_bytes(); }

/// `transfer` is pread or pwrite.
void transfer_planes(auto transfer, std::FILE* file, auto& picture, int64_t offset) {
  const auto transfer_plane = [&](auto plane) {
    const ssize_t done = plane.empty() ? 0 : transfer(fileno(file), plane.data(), plane.size_bytes(), offset);
    if (std::cmp_not_equal(done, plane.size_bytes())) fail_to_overflow(done < 0 ? errno : ENOSPC);
    offset += done;
  };
  transfer_plane(std::span(picture.luma));
  transfer_plane(std::span(picture.colour));
}

}  // namespace

void PictureStore::add(Picture picture) {
  if (!file_ && bytes_in(picture) <= free_memory_bytes_) {
    free_memory_bytes_ -= bytes_in(picture);
    in_memory_.push_back(std::move(picture));
    return;
  }
  if (!file_) file_.reset(nameless_file());
  transfer_planes(pwrite, file_.get(), picture, file_bytes_);
  in_file_.push_back({file_bytes_, picture.size, !picture.colour.empty()});
  file_bytes_ += bytes_in(picture);
}

void PictureStore::replace(size_t index, Picture picture) {
  if (index < in_memory_.size()) {
    in_memory_[index] = std::move(picture);
  } else {
    transfer_planes(pwrite, file_.get(), picture, in_file_[index - in_memory_.size()].offset);
  }
}

Picture PictureStore::at(size_t index) const {
  if (index < in_memory_.size()) return in_memory_[index];
  const auto& [offset, size, colour] = in_file_[index - in_memory_.size()];
  Picture picture{size, std::vector<uint8_t>(size.area()), std::vector<uint32_t>(colour ? size.area() : 0)};
  transfer_planes(pread, file_.get(), picture, offset);
  return picture;
}

}  // namespace saccade::match
