#include "saccade/library/match/image_store.h"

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

/// `transfer` is pread or pwrite.
void transfer_pixels(auto transfer, std::FILE* file, auto pixels, int64_t offset) {
  const ssize_t done = transfer(fileno(file), pixels.data(), pixels.size_bytes(), offset);
  if (std::cmp_not_equal(done, pixels.size_bytes())) fail_to_overflow(done < 0 ? errno : ENOSPC);
}

}  // namespace

template <class Pixel>
void ImageStore<Pixel>::add(Image<Pixel> image) {
  const size_t bytes = pixels_of(image).size_bytes();
  if (!file_ && bytes <= free_memory_bytes_) {
    free_memory_bytes_ -= bytes;
    in_memory_.push_back(std::move(image));
    return;
  }
  if (!file_) file_.reset(nameless_file());
  transfer_pixels(pwrite, file_.get(), pixels_of(image), file_bytes_);
  in_file_.push_back({file_bytes_, size_of(image)});
  file_bytes_ += bytes;
}

template <class Pixel>
void ImageStore<Pixel>::replace(size_t index, Image<Pixel> image) {
  if (index < in_memory_.size()) {
    in_memory_[index] = std::move(image);
  } else {
    transfer_pixels(pwrite, file_.get(), pixels_of(image), in_file_[index - in_memory_.size()].offset);
  }
}

template <class Pixel>
Image<Pixel> ImageStore<Pixel>::at(size_t index) const {
  if (index < in_memory_.size()) return in_memory_[index];
  const auto& [offset, size] = in_file_[index - in_memory_.size()];
  Image<Pixel> image(size.height, size.width);
  transfer_pixels(pread, file_.get(), pixels_of(image), offset);
  return image;
}

template class ImageStore<uint8_t>;
template class ImageStore<uint32_t>;

}  // namespace saccade::match
