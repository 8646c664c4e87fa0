// Which allocation and deallocation functions a frame gets. The native build is the judge.
// RUN: %check-lowered %s

#include "expect.h"

#include <coroutine>
#include <new>

template <class Functions> struct Job {
  struct promise_type : Functions {
    Job get_return_object() { return {}; }
    std::suspend_never initial_suspend() { return {}; }
    std::suspend_always final_suspend() noexcept {
      last = std::coroutine_handle<promise_type>::from_promise(*this);
      return {};
    }
    void return_void() {}
    void unhandled_exception() {}
  };
  static inline std::coroutine_handle<> last;
};

template <class Functions> Job<Functions> job(int) { co_return; }

template <class Functions> void run(const char *name) {
  std::printf("%s:", name);
  job<Functions>(1);
  Job<Functions>::last.destroy();
  std::puts("");
}

void *take(const char *how, std::size_t size) {
  std::printf(" %s", how);
  return ::operator new(size);
}
void give(const char *how, void *block) {
  std::printf(" %s", how);
  ::operator delete(block);
}

struct NewOnly {
  static void *operator new(std::size_t size) { return take("new", size); }
};
struct PlacementOnly {
  static void *operator new(std::size_t size, int &) { return take("placement", size); }
};
struct DeleteOnly {
  static void operator delete(void *block) { give("delete", block); }
};
struct SizedDeleteOnly {
  static void operator delete(void *block, std::size_t) { give("sized", block); }
};
struct ParametersAreLvalues : DeleteOnly {
  static void *operator new(std::size_t size) { return take("new", size); }
  static void *operator new(std::size_t size, int &&) { return take("rvalue", size); }
};
struct Variadic {
  template <class... Args> static void *operator new(std::size_t size, Args &&...) {
    return take(sizeof...(Args) == 1 ? "one" : "other", size);
  }
  template <class... Args> static void operator delete(void *block, Args &&...) {
    give("template", block);
  }
  static void operator delete(void *block) { give("delete", block); }
};
struct PlacementDelete {
  static void operator delete(void *block, double) { give("placement", block); }
  static void operator delete(void *block) { give("delete", block); }
};

int main() {
  run<NewOnly>("new only");                 // CHECK: new only: new{{$}}
  run<PlacementOnly>("placement only");     // CHECK: placement only: placement{{$}}
  run<DeleteOnly>("delete only");           // CHECK: delete only: delete{{$}}
  run<SizedDeleteOnly>("sized only");       // CHECK: sized only: sized{{$}}
  run<ParametersAreLvalues>("lvalues");     // CHECK: lvalues: new delete{{$}}
  run<Variadic>("variadic");                // CHECK: variadic: one delete{{$}}
  run<PlacementDelete>("placement delete"); // CHECK: placement delete: delete{{$}}
}
