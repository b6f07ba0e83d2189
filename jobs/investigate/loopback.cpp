#include "jobs/investigate/loopback.hpp"

#include <fmt/format.h>
#include <httplib.h>

#include <future>
#include <graphad/error.hpp>
#include <random>

#include "formats/sink/cells.hpp"

namespace graphad {
namespace {

constexpr std::size_t largest_request = 64 << 10;

std::string random_token() {
  std::random_device random;
  return fmt::format("{:08x}{:08x}{:08x}{:08x}", random(), random(), random(), random());
}

/// Takes as long wherever they differ.
bool same_secret(std::string_view given, std::string_view secret) {
  if (given.size() != secret.size()) return false;
  int difference = 0;
  for (std::size_t i = 0; i < secret.size(); ++i) difference |= given[i] ^ secret[i];
  return difference == 0;
}

void send_reply(httplib::Response& response, int status, Site::Reply reply) {
  // What a provider gives is not compressed, which would take longer than all the rest.
  const auto body = std::make_shared<const std::string>(std::move(reply.body));
  response.status = status;
  response.set_content_provider(
      body->size(), reply.type, [body](std::size_t at, std::size_t size, httplib::DataSink& sink) {
        return at < body->size() && sink.write(&(*body)[at], std::min(size, body->size() - at));
      });
}

void send_refusal(httplib::Response& response, int status, std::string_view message) {
  std::string body = R"({"error":)";
  append_json_text(body, message);
  send_reply(response, status, {body + "}"});
}

/// The status and the words of a refusal; 0 if the request may pass.
std::pair<int, const char*> fault_of(const httplib::Request& request, int port,
                                     std::string_view token) {
  // Another site can point a name of its own at this address, but cannot send ours as the Host.
  const auto host = request.get_header_value("Host");
  const auto suffix = port == 80 ? "" : fmt::format(":{}", port);
  if (host != "127.0.0.1" + suffix && host != "localhost" + suffix)
    return {403, "this server answers only to the address that it printed"};
  if (request.has_header("Origin") && request.get_header_value("Origin") != "http://" + host)
    return {403, "this server answers only its own page"};
  if (!same_secret(request.get_param_value("token"), token))
    return {403, "the token is missing or old; open the whole address that graphad serve printed"};
  if (request.method != "GET" && request.method != "POST") return {405, "use GET or POST"};
  // The library does not limit a body that is chunked, compressed or of no stated length.
  if (request.has_header("Transfer-Encoding") || request.has_header("Content-Encoding") ||
      (request.method == "POST" && !request.has_header("Content-Length")))
    return {411, "a request must state its length, and not be compressed"};
  if (std::strtoull(request.get_header_value("Content-Length").c_str(), nullptr, 10) >
      largest_request)
    return {413, "a request may hold at most 64 KiB"};
  if (request.has_header("Range")) return {416, "ranges are not served"};
  return {0, ""};
}

void reply_with(httplib::Response& response, const std::function<Site::Reply()>& make) {
  try {
    send_reply(response, 200, make());
  } catch (const Error& error) {
    send_refusal(response, error.kind() == Error::Kind::input ? 400 : 500, error.what());
  } catch (const std::exception& error) {
    send_refusal(response, 500, error.what());
  }
}

int bind_loopback(httplib::Server& server, int port) {
  // The library's own choice, SO_REUSEPORT, would let two servers share a port.
  server.set_socket_options([](socket_t socket) {
    const int yes = 1;
    ::setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &yes, sizeof yes);
  });
  if (port == 0) {
    if (const int chosen = server.bind_to_any_port("127.0.0.1"); chosen > 0) return chosen;
  } else if (server.bind_to_port("127.0.0.1", port)) {
    return port;
  }
  throw Error("port_in_use",
              fmt::format("cannot listen on port {}; another program may have it, so "
                          "choose another or leave out --port",
                          port));
}

}  // namespace

void serve_on_loopback(int port, const Site& site,
                       const std::function<void(const std::string&)>& on_ready,
                       const std::function<void()>& poll) {
  const auto token = random_token();
  httplib::Server server;
  server.set_tcp_nodelay(true);
  // The unread body of a refused request must not be taken for the next request.
  server.set_keep_alive_max_count(1);
  server.set_keep_alive_timeout(1);
  server.set_default_headers({{"Cache-Control", "no-store"},
                              {"Referrer-Policy", "same-origin"},
                              {"X-Content-Type-Options", "nosniff"},
                              {"X-Frame-Options", "DENY"}});
  port = bind_loopback(server, port);

  server.set_pre_routing_handler([&](const httplib::Request& request, httplib::Response& response) {
    const auto [status, words] = fault_of(request, port, token);
    if (status == 0) return httplib::Server::HandlerResponse::Unhandled;
    send_refusal(response, status, words);
    return httplib::Server::HandlerResponse::Handled;
  });
  server.Get("/", [&](const httplib::Request&, httplib::Response& response) {
    reply_with(response, site.page);
  });
  server.Post("/api/([a-z]{1,20})",
              [&](const httplib::Request& request, httplib::Response& response) {
                reply_with(response, [&] { return site.answer(request.matches[1], request.body); });
              });

  auto listening = std::async(std::launch::async, [&] { server.listen_after_bind(); });
  const auto has_ended = [&] {
    return listening.wait_for(std::chrono::milliseconds(100)) == std::future_status::ready;
  };
  try {
    on_ready(fmt::format("http://127.0.0.1:{}/?token={}", port, token));
    while (!has_ended()) poll();
  } catch (...) {
    // A server that has not begun to run cannot be stopped.
    while (!server.is_running() && !has_ended()) continue;
    server.stop();
    throw;
  }
  throw Error("server_failed", "the server could no longer accept connections",
              Error::Kind::failure);
}

}  // namespace graphad
