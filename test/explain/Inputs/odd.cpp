// Text that a page, a graph or a comment could take for markup, and the rarer kinds of step.
#include "lazy.h"

#include <string>
#include <utility>

Lazy echo(std::string text) { co_return static_cast<long>(text.size()); }

Lazy markup() {
  // </script><script>document.title = "injected"</script><!-- café
  long sum = co_await echo("<img src=x onerror=alert(1)> &amp; \\N \" ]; {{report}}");
  co_return sum + std::string(R"(*/
  #error text \
)").size() * co_await echo("`");
}

#define BOTH(name) \
  Lazy name() { co_return co_await echo("a") && co_await echo("b"); }
BOTH(generated)

struct Pair {
  std::string first;
  long second;
};

template <class... Tasks> Lazy rare(Tasks... tasks) {
  Pair pair{"first", co_await echo("second")};
  auto [text, number] = pair;
  for (const char letter : text)
    number += letter + co_await echo("");
  try {
    while (co_await echo("") != 0)
      continue;
  } catch (...) {
    co_return -1;
  }
  co_return number + (co_await tasks + ...);
}

int main() {
  return markup().finish() + generated().finish() + rare(echo("x"), echo("y")).finish() > 0 ? 0 : 1;
}
