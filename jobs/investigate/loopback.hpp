// An HTTP server for one analyst's browser, on this machine alone.
#pragma once

#include <functional>
#include <string>

namespace graphad {

struct Site {
  struct Reply {
    std::string body;
    const char* type = "application/json";
  };

  /// These two may be called from several threads at once. An Error becomes {"error": message}.
  std::function<Reply()> page;  ///< GET /
  std::function<Reply(const std::string& name, const std::string& body)>
      answer;  ///< POST /api/NAME
};

/// Listens on 127.0.0.1, on any free port if `port` is 0, and tells `on_ready` the address with its
/// random token. A request is refused unless it has that token, our own Host, no Origin but our
/// own, and a body of at most 64 KiB. No file is served. Calls `poll` ten times a second, and ends
/// when that throws.
void serve_on_loopback(int port, const Site& site,
                       const std::function<void(const std::string& address)>& on_ready,
                       const std::function<void()>& poll);

}  // namespace graphad
