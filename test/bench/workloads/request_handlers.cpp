// Request handlers, each of which awaits three tasks that return strings.

#include "../task.h"
#include "../workload.h"

#include <string>

namespace {

std::string user_name(int id) { return "user" + std::to_string(id); }
std::string home_of(const std::string &user) { return "/home/" + user; }
std::string page_at(const std::string &path) { return "<html><body>" + path + "</body></html>"; }

Task<std::string> authenticate(int id) { co_return user_name(id); }
Task<std::string> look_up(const std::string &user) { co_return home_of(user); }
Task<std::string> render(const std::string &path) { co_return page_at(path); }

Task<std::string> handle(int id) {
  std::string user = co_await authenticate(id);
  std::string path = co_await look_up(user);
  co_return co_await render(path);
}

} // namespace

int operations() { return 1'000; }

Checksum with_coroutines() {
  Checksum bytes = 0;
  for (int id = 0; id < operations(); ++id)
    bytes += handle(id).run().size();
  return bytes;
}

Checksum by_hand() {
  Checksum bytes = 0;
  for (int id = 0; id < operations(); ++id)
    bytes += page_at(home_of(user_name(id))).size();
  return bytes;
}
