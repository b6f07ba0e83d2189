#include "jobs/investigate/loopback.hpp"

// Our own limit, on the bytes of the headers, is to be the one that refuses a request.
#define CPPHTTPLIB_HEADER_MAX_COUNT 32768

#include <fmt/format.h>
#include <httplib.h>
#include <poll.h>

#include <future>
#include <graphad/error.hpp>
#include <random>

#include "formats/sink/cells.hpp"

namespace graphad {
namespace {

/// A browser adds the cookies of every other program on this address to the headers.
constexpr std::size_t largest_head = 32 << 10;
constexpr std::size_t largest_body = 64 << 10;

/// Refuses a request whose first line and headers are too long. The library would keep them all in
/// memory before any handler saw the token.
class HeadLimitedStream : public httplib::Stream {
 public:
  explicit HeadLimitedStream(httplib::Stream& stream) : stream_(stream) {}

  void end_head() { is_in_head_ = false; }

  ssize_t read(char* bytes, std::size_t size) override {
    if (!is_in_head_) return stream_.read(bytes, size);
    if (room_ == 0) return refuse();
    const auto count = stream_.read(bytes, std::min(size, room_));
    if (count > 0) room_ -= count;
    return count;
  }
  ssize_t write(const char* bytes, std::size_t size) override {
    return has_refused_ ? -1 : stream_.write(bytes, size);
  }
  [[nodiscard]] bool is_readable() const override { return stream_.is_readable(); }
#ifdef CPPHTTPLIB_MAX_LINE_LENGTH  // Only in recent versions, whose streams differ.
  [[nodiscard]] bool wait_readable() const override { return stream_.wait_readable(); }
  [[nodiscard]] bool wait_writable() const override { return stream_.wait_writable(); }
  [[nodiscard]] time_t duration() const override { return stream_.duration(); }
#else
  [[nodiscard]] bool is_writable() const override { return stream_.is_writable(); }
#endif
  [[nodiscard]] socket_t socket() const override { return stream_.socket(); }
  void get_remote_ip_and_port(std::string& ip, int& port) const override {
    stream_.get_remote_ip_and_port(ip, port);
  }
  void get_local_ip_and_port(std::string& ip, int& port) const override {
    stream_.get_local_ip_and_port(ip, port);
  }

 private:
  ssize_t refuse() {
    constexpr std::string_view body =
        R"({"error":"a request's address and headers must hold under 32 KiB"})";
    const auto reply = fmt::format(
        "HTTP/1.1 431 Request Header Fields Too Large\r\nConnection: close\r\n"
        "Content-Type: application/json\r\nContent-Length: {}\r\n\r\n{}",
        body.size(), body);
    write(reply.data(), reply.size());
    has_refused_ = true;
    return -1;
  }

  httplib::Stream& stream_;
  std::size_t room_ = largest_head - 1;
  bool is_in_head_ = true;
  bool has_refused_ = false;
};

/// Takes one request on each connection, so that the unread body of a refused one is not taken for
/// the next.
class OneRequestServer : public httplib::Server {
  bool take_request(socket_t socket) {
    const auto answer = [&](httplib::Stream& whole) {
      HeadLimitedStream stream(whole);
      bool is_closed = false;
      const auto end_head = [&](httplib::Request&) { stream.end_head(); };
#ifdef CPPHTTPLIB_MAX_LINE_LENGTH
      return process_request(stream, "", 0, "", 0, true, is_closed, end_head);
#else
      return process_request(stream, true, is_closed, end_head);
#endif
    };
    return httplib::detail::process_client_socket(socket, read_timeout_sec_, read_timeout_usec_,
                                                  write_timeout_sec_, write_timeout_usec_,
#ifdef CPPHTTPLIB_MAX_LINE_LENGTH
                                                  0, {},
#endif
                                                  answer);
  }

  bool process_and_close_socket(socket_t socket) override {
    // A browser opens spare connections, which would hold a thread each and delay Ctrl-C.
    constexpr int idle_milliseconds = 1000;
    pollfd awaited{.fd = socket, .events = POLLIN, .revents = 0};
    const bool answered = ::poll(&awaited, 1, idle_milliseconds) > 0 && take_request(socket);
    ::shutdown(socket, SHUT_RDWR);
    ::close(socket);
    return answered;
  }
};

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
  if (std::strtoull(request.get_header_value("Content-Length").c_str(), nullptr, 10) > largest_body)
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
  OneRequestServer server;
  server.set_tcp_nodelay(true);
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
