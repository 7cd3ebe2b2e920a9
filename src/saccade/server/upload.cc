#include "saccade/server/upload.h"

#include <fcntl.h>
#include <unistd.h>

#include <cstring>

#include "saccade/base/text.h"
#include "saccade/media/self_contained.h"
#include "saccade/server/guard.h"

namespace saccade::server {
namespace {

[[noreturn]] void refuse_to_store(int cause) {
  throw HttpError(507, std::format("the upload cannot be stored in the temporary folder: {}", std::strerror(cause)));
}

std::FILE* nameless_file(int64_t bytes) {
  // The cameras' database may be on the same disk.
  constexpr int64_t kSpareBytes = 100'000'000;
  const Path folder = environment("TMPDIR").value_or("/tmp");
  if (std::error_code unknown; std::cmp_less(space(folder, unknown).available, bytes + kSpareBytes))
    refuse_to_store(ENOSPC);
  std::string name = folder / "saccade-upload-XXXXXX";
  const int descriptor = mkostemp(name.data(), O_CLOEXEC);
  if (descriptor < 0) refuse_to_store(errno);
  unlink(name.c_str());
  std::FILE* const file = fdopen(descriptor, "wb");
  if (file != nullptr) return file;
  close(descriptor);
  refuse_to_store(ENOMEM);
}

}  // namespace

int64_t upload_size(const net::Request& request) {
  if (!request.read_body) return 0;
  if (lower(request.header("content-type")).starts_with("multipart/") || !request.header("content-encoding").empty())
    throw HttpError(415, "send the file itself as the body, not in a form and not compressed");
  const std::string stated = request.header("content-length");
  const std::optional<double> bytes = stated.empty() ? 0 : to_number(stated);
  if (!bytes || *bytes < 0 || !request.header("transfer-encoding").empty())
    throw HttpError(411, "state the file's size in 'Content-Length'");
  if (*bytes > kLargestUpload) {
    throw HttpError(413, std::format("the file is over the limit of {} GB; search with a part of it, or with 'saccade "
                                     "search'",
                                     kLargestUpload / 1'000'000'000));
  }
  return static_cast<int64_t>(*bytes);
}

Upload::Upload(const net::Request& request, const StopFlag& stop)
    : file_(nameless_file(upload_size(request)), std::fclose),
      path_(std::format("/proc/self/fd/{}", fileno(file_.get()))) {
  int failure = 0;
  // After a failure the rest is still read, or the client would not hear of it.
  const bool whole = request.read_body([&](std::string_view piece) {
    if (failure == 0 && std::fwrite(piece.data(), 1, piece.size(), file_.get()) != piece.size()) failure = errno;
    return !stop.requested();
  });
  if (stop.requested()) throw HttpError(503, "the server is stopping");
  if (!whole) throw HttpError(400, "the upload was cut short");
  if (failure != 0) refuse_to_store(failure);
  if (std::fflush(file_.get()) != 0) refuse_to_store(errno);
  if (!media::is_self_contained(path_))
    throw HttpError(415, "the uploaded file is not a video or picture in a known format; playlists are not read");
}

std::string Upload::without_path(std::string message) const {
  for (size_t at = 0; (at = message.find(path_)) != std::string::npos;)
    message.replace(at, path_.size(), "the uploaded file");
  return message;
}

}  // namespace saccade::server
