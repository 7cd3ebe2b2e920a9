#pragma once

#include "saccade/library/library.h"
#include "saccade/net/http_server.h"

namespace saccade::server {

/// One of a library's videos, as it is.
net::Response get_library_video(const net::Request& request, library::Library& library);
/// Ten seconds of one as a small MP4 without sound, for a browser that cannot play the file itself.
net::Response get_library_preview(const net::Request& request, library::Library& library);

}  // namespace saccade::server
