// Coroutines of which a view could easily say something false.
#include <coroutine>
#include <string>
#include <type_traits>
#include <vector>

struct Gen {
  struct promise_type {
    Gen get_return_object() { return {}; }
    std::suspend_always initial_suspend() { return {}; }
    std::suspend_always final_suspend() noexcept { return {}; }
    std::suspend_always yield_value(int) { return {}; }
    void return_void() {}
    void unhandled_exception() {}
  };
};
struct Named {
  Named(const char *name);
  Named(Named &&) = delete;
  ~Named();
  const char *name;
};
struct Wait {
  Named name;
  bool await_ready();
  void await_suspend(std::coroutine_handle<>);
  int await_resume();
};
void use(const void *);

Gen send(int number) { co_yield number; }
Gen send(std::string text) { co_yield 1; }

Gen arms(bool left) {
  int result = left ? co_await Wait{"left"} : co_await Wait{"right"};
  co_yield result;
}

Gen both(bool first) { co_yield (first ? co_await Wait{"maybe"} : 0) + co_await Wait{"always"}; }

template <class T> Gen each(const std::vector<T> &items) {
  for (const auto &item : items)
    co_yield item;
}

template <class T> Gen branch(T) {
  if constexpr (std::is_integral_v<T>) {
    Named small("small");
    co_yield 1;
  } else {
    std::string big(100, 'x');
    co_yield 2;
  }
}

template <class... Names> Gen all(Names... names) { co_yield (0 + ... + co_await Wait{names}); }

struct Pair {
  Named first;
  int second;
};
Gen halves() {
  Pair pair{Named("first"), co_await Wait{"second"}};
  use(&pair);
}

Gen large() {
  char little[40], much[4096];
  use(little), use(much);
  co_yield 1;
}

Gen ticks() { co_yield '`'; }

#define YIELD(e) co_yield (e)
#define TWICE(e) \
  do { YIELD(e); YIELD(e); } while (0)
Gen twice() {
  TWICE(1);
}

Gen spilled(int count) {
  int total = 0;
  co_await Wait{"first"};
  for (int i = 0; i != count; ++i)
    total += i;
  co_await Wait{"second"};
  co_yield total;
}

void instantiate() { each<int>({}), branch(1), branch(1.5), all(), all("a"), all("a", "b"); }
