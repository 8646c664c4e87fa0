// Two awaits in sequence. The first answer must survive the second suspension.

#include <coroutine>
#include <exception>
#include <iostream>
#include <utility>

/// A coroutine that starts at once and frees itself at its end.
struct Detached {
  struct promise_type {
    Detached get_return_object() { return {}; }
    std::suspend_never initial_suspend() { return {}; }
    std::suspend_never final_suspend() noexcept { return {}; }
    void return_void() {}
    void unhandled_exception() { std::terminate(); }
  };
};

/// Carries answers to the one coroutine that asks questions.
class Form {
public:
  struct Question {
    Form &form;
    bool await_ready() { return false; }
    void await_suspend(std::coroutine_handle<> coroutine) { form.waiting = coroutine; }
    int await_resume() { return form.last_answer; }
  };

  Question ask(const char *prompt) {
    std::cout << prompt << "? ";
    return {*this};
  }

  void answer(int value) {
    std::cout << value << '\n';
    last_answer = value;
    std::exchange(waiting, {}).resume();
  }

private:
  std::coroutine_handle<> waiting;
  int last_answer = 0;
};

Detached measure_room(Form &form) {
  int width = co_await form.ask("width");   // needed after the next await: goes in the frame
  int length = co_await form.ask("length"); // crosses no suspension: can stay on the stack
  std::cout << "area " << width * length << '\n';
}

int main() {
  Form form;
  measure_room(form);
  form.answer(6);
  form.answer(7);
}
