// Prints the size of each frame as its allocation sees it, the place of each object in it, and at
// each suspension which objects exist and which destructors destroy() runs.
#include <coroutine>
#include <cstdio>
#include <cstdlib>
#include <set>
#include <string>

char *frame;
std::set<std::string> living;
bool destroying;

template <int Size, int Align = 1> struct alignas(Align) Object {
  explicit Object(const char *name) : name(name) { living.insert(name); }
  Object(Object &&other) : name(other.name) {
    other.name = nullptr;
    place();
  }
  ~Object() {
    if (name && destroying)
      std::printf("destroys %s\n", name);
    if (name)
      living.erase(name);
  }
  void place() const { std::printf("field %td %zu %s\n", (const char *)this - frame, sizeof(*this), name); }
  const char *name;
  char bytes[Size];
} __attribute__((packed));

struct Pause : Object<5> {
  using Object::Object;
  bool await_ready() const noexcept { return false; }
  void await_suspend(std::coroutine_handle<>) const noexcept { place(); }
  int await_resume() const noexcept { return 0; }
};

struct Task {
  struct promise_type : Object<3> {
    promise_type() : Object("promise") { place(); }
    static void *operator new(std::size_t size) {
      std::printf("size %zu\n", size);
      return frame = static_cast<char *>(std::aligned_alloc(64, 1024));
    }
    static void operator delete(void *storage) { std::free(storage); }
    Task get_return_object() { return {std::coroutine_handle<promise_type>::from_promise(*this)}; }
    Pause initial_suspend() { return Pause("initial awaiter"); }
    Pause final_suspend() noexcept { return Pause("final awaiter"); }
    void return_void() {}
    void unhandled_exception() { std::abort(); }
  };
  std::coroutine_handle<> handle;
};

Task scopes(Object<1> first, Object<8, 8> second) {
  {
    Object<20> turn("turn");
    turn.place();
    co_await Pause("awaiter_1");
  }
  co_await Pause("awaiter_2");
  {
    Object<20> turn("turn");
    Object<2, 16> wide("wide");
    wide.place();
    co_await Pause("awaiter_3") + co_await Pause("awaiter_4");
  }
}

template <int Size> Task late() {
  struct Local : Object<Size> {
    using Object<Size>::Object;
  };
  Local local("local_slot");
  local.place();
  if constexpr (Size > 0) {
    auto inner = Object<Size, 4>("inner");
    inner.place();
    struct Mine : Pause {
      using Pause::Pause;
    };
    co_await Mine("awaiter_1");
  }
}

struct Owner {
  int member = 0;
  Task method() { member += co_await Pause("awaiter_1"); }
};

template <class Start> void visit(const char *name, Start start) {
  std::printf("instance %s\n", name);
  bool done = false;
  for (int state = 0; !done; ++state) {
    const Task task = start();
    for (int resumes = 0; resumes != state; ++resumes)
      task.handle.resume();
    done = task.handle.done();
    std::printf("state %d\n", state);
    for (const std::string &object : living)
      std::printf("alive %s\n", object.c_str());
    destroying = true;
    task.handle.destroy();
    destroying = false;
  }
}

int main() {
  Owner owner;
  visit("scopes", [] { return scopes(Object<1>("first"), Object<8, 8>("second")); });
  visit("late<1>", late<1>);
  visit("late<40>", late<40>);
  visit("Owner::method", [&] { return owner.method(); });
}
