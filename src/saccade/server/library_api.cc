#include "saccade/server/library_api.h"

#include "saccade/library/results.h"
#include "saccade/server/duplicate_routes.h"
#include "saccade/server/exchange.h"
#include "saccade/server/library_video.h"
#include "saccade/server/search_queue.h"
#include "saccade/server/served_library.h"
#include "saccade/server/thumbnail.h"
#include "saccade/server/upload.h"

namespace saccade::server {
namespace {

net::Response get_library_summary(library::Library library) {
  output::Json json = json_of(summarise(library));
  json.update({{"folder", library.folder().string()}, {"largest_upload", kLargestUpload}});
  return json_response(json);
}

}  // namespace

struct LibraryApi::State {
  StopFlag stop;
  SearchQueue searches{stop};
  std::mutex drawing, previewing, reviewing, comparing;
};

LibraryApi::LibraryApi() : state_(std::make_unique<State>()) {}
LibraryApi::~LibraryApi() = default;

void LibraryApi::stop() { state_->stop.request(); }

net::Response LibraryApi::route(const net::Request& request, const Settings& settings) {
  if (!settings.shards.empty()) {
    if (request.path != kUploadPath)
      throw HttpError(404, "this server only searches its shards; ask them for the rest");
    return state_->searches.ask_shards(request, settings.shards, settings.token);
  }
  const std::optional<Path>& folder = settings.library;
  if (!folder)
    throw HttpError(404, "no library is served; start with --library FOLDER, or set 'library' in the settings");
  const auto in_turn = [&](std::mutex& turn, net::Response (*answer)(const net::Request&, library::Library&)) {
    const std::scoped_lock lock(turn);
    if (state_->stop.requested()) throw HttpError(503, "the server is stopping");
    library::Library library = open_library(*folder, state_->stop);
    return answer(request, library);
  };
  const std::string asked = request.method + " " + request.path;
  if (asked == "GET /api/library") return get_library_summary(open_library(*folder, state_->stop));
  if (asked == "GET /api/library/search" || asked == "POST /api/library/search")
    return state_->searches.answer(request, *folder);
  if (asked == "GET /api/library/thumbnail.jpg") return in_turn(state_->drawing, get_thumbnail);
  if (asked == "GET /api/library/video") return in_turn(state_->drawing, get_library_video);
  if (asked == "GET /api/library/preview.mp4") return in_turn(state_->previewing, get_library_preview);
  if (asked == "GET /api/library/duplicates") return in_turn(state_->reviewing, get_duplicates);
  if (asked == "GET /api/library/review") return in_turn(state_->comparing, get_review);
  if (asked == "GET /api/library/duplicates.csv") return in_turn(state_->reviewing, get_duplicates_csv);
  if (asked == "GET /api/library/contains") return in_turn(state_->reviewing, get_contains);
  if (asked == "POST /api/library/not-same" || asked == "DELETE /api/library/not-same")
    return in_turn(state_->reviewing, change_not_same);
  if (asked == "POST /api/library/move-aside") return in_turn(state_->reviewing, post_move_aside);
  if (asked == "POST /api/library/undo") return in_turn(state_->reviewing, post_undo);
  throw HttpError(404, "there is no such route; see /api/openapi.yaml");
}

}  // namespace saccade::server
