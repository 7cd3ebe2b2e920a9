#pragma once

#include <string>

namespace saccade::server {

/// Whether the source is a URL of a kind that cameras serve.
bool is_camera_url(std::string_view source);

/// The URL as FFmpeg wants it: with the environment's values in, and the user and password escaped, whatever
/// punctuation they hold. In the written URL, %XX is taken for an escape. A given `user` replaces the URL's own.
std::string camera_url(std::string_view written, const std::string& user, const std::string& password);

/// The scheme, host and port, in a form that can be compared. Empty for what is no camera URL.
std::string origin_of(std::string_view url);

}  // namespace saccade::server
