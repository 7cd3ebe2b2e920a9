#pragma once

#include "saccade/library/library.h"
#include "saccade/net/http_server.h"

// The routes for reviewing a library's duplicates. openapi.yaml describes them.
namespace saccade::server {

net::Response get_duplicates(const net::Request& request, library::Library& library);
net::Response get_review(const net::Request& request, library::Library& library);
net::Response get_duplicates_csv(const net::Request& request, library::Library& library);
net::Response get_contains(const net::Request& request, library::Library& library);
/// POST sets the mark, and DELETE takes it away.
net::Response change_not_same(const net::Request& request, library::Library& library);
net::Response post_move_aside(const net::Request& request, library::Library& library);
net::Response post_undo(const net::Request& request, library::Library& library);

}  // namespace saccade::server
