#pragma once

#include "saccade/library/library.h"
#include "saccade/net/http_server.h"

namespace saccade::server {

/// A JPEG of a library's file at a time: from the file itself if that is there, unchanged and quick to seek in, or
/// else the small grey picture that the library stores.
net::Response get_thumbnail(const net::Request& request, library::Library& library);

}  // namespace saccade::server
