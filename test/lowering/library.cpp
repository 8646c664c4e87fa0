// Everyday code, with the types of the standard library.
// RUN: %check-lowered %s
#include "trace.h"

#include <algorithm>
#include <array>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <sstream>
#include <string>
#include <string_view>
#include <tuple>
#include <variant>
#include <vector>

using namespace std::literals;

struct Text : Give<> {
  using Give::Give;
  std::string await_resume() const { return std::string(30 + Give::await_resume(), 'x'); }
};
struct View : Give<> {
  View(std::string_view given) : Give(1), text(given) {}
  int await_resume() const { return Give::await_resume() + text.back(); }
  std::string_view text;
};
struct Record {
  std::string name;
  std::vector<int> values;
  std::optional<Noisy> extra = std::nullopt;
};
int length(std::string a, std::string b) { return say("length", a.size() * 100 + b.size()); }
View first(const std::vector<std::string> &all) { return View(all.front()); }
Give<> call(std::function<int()> function) { return Give<>(function()); }
Give<> apply(const std::function<int(int)> &function, std::string label = "none") {
  return Give<>(function(label.size()));
}

Task strings() {
  std::string joined = "a long enough prefix "s + co_await Text(1) + " and " + co_await Text(2);
  joined += co_await Text(3);
  joined.append(co_await Text(4)).append("!").append(co_await Text(5));
  say("view", co_await View(joined + "?"));
  say("first", co_await first({"one that is too long to be kept inline", joined}));
  length(co_await Text(6), co_await Text(7));
  length("a literal that is converted first", co_await Text(8));
  std::ostringstream out;
  out << std::hex << co_await Give<>(255) << std::endl << std::boolalpha << co_await Give<bool>(1);
  std::puts(out.str().c_str());
  say("size", (co_await Text(9)).size() + (co_await Text(1) == joined));
  for (char each : (co_await Text(0)).substr(0, 2))
    co_yield each;
}

Task containers() {
  std::map<std::string, std::vector<int>> table{{"a", {1, co_await Give<>(2)}}, {co_await Text(1), {}}};
  table["b"].push_back(co_await Give<>(3));
  table[co_await Text(2)] = {4, co_await Give<>(5)};
  table.emplace("c", std::vector<int>(co_await Give<>(2), 7));
  if (auto [at, isNew] = table.insert({"a", {co_await Give<>(6)}}); !isNew)
    co_yield at->second.size();
  for (const auto &[key, values] : table)
    for (auto at = values.rbegin(), end = values.rend(); at != end; ++at)
      co_yield key.size() + *at;
  std::vector<bool> bits(2);
  bits[1] = co_await Give<bool>(1);
  for (auto &&bit : bits)
    bit = co_await Give<bool>(!bit);
  std::array numbers{co_await Give<>(2), co_await Give<>(1)};
  std::sort(numbers.begin(), numbers.end(), [](int a, int b) { return a < b; });
  Record record{co_await Text(3), {co_await Give<>(std::max({numbers[0], co_await Give<>(8)}))}};
  auto tuple = std::make_tuple(record.name, co_await Give<>(std::min(3, co_await Give<>(4))));
  int number = 0;
  std::tie(std::ignore, number) = std::pair{co_await Give<>(1), std::get<1>(tuple)};
  say("all", bits[0] + record.values[0] + number);
}

Task owners() {
  std::mutex mutex;
  std::lock_guard lock(mutex);
  auto unique = std::make_unique<Noisy>(co_await Give<>(1));
  std::shared_ptr<Noisy> shared(new Noisy(co_await Give<>(2)));
  const auto release = [](Noisy *object) { say("release"), delete object; };
  std::unique_ptr<Noisy, decltype(release)> custom(new Noisy(3), release);
  unique->id += co_await call([shared] { return shared->id; });
  say("applied", co_await apply([&, owned = std::string(40, 'y')](int n) { return n + owned.size() + custom->id; }));
  std::optional<Noisy> maybe = co_await Give<Noisy>(4);
  maybe = co_await Give<bool>(1) ? std::nullopt : std::optional<Noisy>(5);
  std::variant<int, std::string> either = co_await Text(1);
  co_await std::visit([](const auto &value) { return Give<>(sizeof value > 4); }, either);
  say("or", maybe.value_or(co_await Give<>(6)).id);
}

int main() {
  DRIVE(strings());
  DRIVE(containers());
  DRIVE(owners());
}
