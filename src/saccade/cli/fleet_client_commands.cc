#include <csignal>
#include <iostream>

#include "saccade/base/printable.h"
#include "saccade/cli/console.h"
#include "saccade/cli/fleet_commands.h"
#include "saccade/cli/fleet_text.h"
#include "saccade/cli/library_text.h"
#include "saccade/server/fleet_settings.h"

namespace saccade::cli {
namespace {

class Unanswered : public Error {
 public:
  using Error::Error;
};

output::Json ask_controller(const FleetArguments& arguments, const std::string& path, net::Call call = {}) {
  call.url = server_url(arguments.server) + "/api/fleet" + path;
  call.token = trim(environment("SACCADE_TOKEN").value_or(""));
  net::Answer answer;
  try {
    answer = net::call(call);
  } catch (const UsageError&) {
    throw;
  } catch (const Error& error) {
    throw Unanswered("{}; is 'saccade fleet controller' running there?", error.what());
  }
  if (answer.status == 400) throw UsageError("{}", printable(answer.complaint()));
  if (answer.status == 401)
    throw Error("the controller needs your token in SACCADE_TOKEN{}",
                call.token.empty() ? "" : ", and that is not one of its tokens");
  if (!answer.ok() || answer.json.empty()) throw Error("{}", printable(answer.complaint()));
  return std::move(answer.json);
}

output::Json cancel_request(const FleetArguments& arguments, int64_t id) {
  return ask_controller(arguments, std::format("/requests/{}", id), {.method = "DELETE"});
}

output::Json results_of(const FleetArguments& arguments, int64_t id, int64_t after) {
  return ask_controller(arguments, "/results",
                        {.query = {{"request", std::to_string(id)}, {"after", std::to_string(after)}}});
}

/// A controller that restarts is waited for.
void follow_request(const FleetArguments& arguments, int64_t id, bool json) {
  int64_t after = 0;
  std::string last_line;
  const auto say_once = [&](const std::string& line) {
    if (std::exchange(last_line, line) != line) say(line);
  };
  while (interruption().sleep(0.25s) && std::cout) try {
      const output::Json answer = results_of(arguments, id, after);
      const output::Json& request = answer.at("request");
      const std::string state = request.at("state"), reason = request.at("reason");
      if (state == "queued") say_once(std::format("Request {} is queued: {}", id, printable(reason)));
      for (const output::Json& result : answer.at("results"))
        std::cout << (json ? output::json_line(result) : printable_lines(result_text(result))) << std::flush;
      after = request.at("results");
      if (state == "done" || state == "cancelled") return say_once(std::format("Request {} is {}", id, state));
    } catch (const Unanswered& error) {
      after = 0;
      say_once(error.what());
    }
  cancel_request(arguments, id);
  say_once(std::format("Request {} is cancelled", id));
}

}  // namespace

std::string server_url(const std::string& typed) {
  std::string url = typed.find("://") == std::string::npos ? net::Address::parse(typed).url() : typed;
  if (url.ends_with('/')) url.pop_back();
  return url;
}

void request_of_fleet(const FleetArguments& arguments, bool json) {
  const FleetArguments::Request& asked = arguments.request;
  output::Json body{{"camera", asked.camera},
                    {"task", asked.task},
                    {"model", asked.model},
                    {"latency_ms", server::parse_latency(asked.latency) / 1ms},
                    {"accuracy", parse_accuracy(asked.accuracy)},
                    {"priority", asked.priority},
                    {"lines", asked.lines},
                    {"classes", asked.classes}};
  if (!asked.duration.empty()) body["duration"] = parse_duration(asked.duration).count();
  if (asked.follow) {
    interruption();
    std::signal(SIGPIPE, SIG_IGN);  // so that `| head` cancels it too
  }
  const output::Json request =
      ask_controller(arguments, "/requests", {.method = "POST", .body = output::json_line(body)});
  const int64_t id = request.at("id");
  if (asked.follow) return follow_request(arguments, id, json);
  print({request, std::format("Request {0} is accepted. 'saccade fleet status {0}' shows its results.\n", id)}, json);
}

void cancel_on_fleet(const FleetArguments& arguments, bool json) {
  const output::Json request = cancel_request(arguments, *arguments.id);
  print({request, std::format("Request {} is {}\n", *arguments.id, printable(request.at("state").get<std::string>()))},
        json);
}

void show_fleet(const FleetArguments& arguments, bool json) {
  constexpr size_t kShown = 10;
  if (!arguments.id) {
    const output::Json status = ask_controller(arguments, "");
    return print({status, fleet_text(status), status.at("warnings")}, json);
  }
  const output::Json answer = results_of(arguments, *arguments.id, 0);
  std::string text = requests_text(output::Json::array({answer.at("request")}));
  const output::Json& results = answer.at("results");
  for (size_t index = results.size() - std::min(results.size(), kShown); index < results.size(); ++index)
    text += result_text(results[index]);
  print({answer, text}, json);
}

}  // namespace saccade::cli
