// The baseline for <decoro/schedule.h>: stackful coroutines that take turns on one stack. Each
// keeps a ucontext_t, and a copy of the part of the stack that it was using when it last yielded.
#ifndef DECORO_BENCH_SHARED_STACK_H
#define DECORO_BENCH_SHARED_STACK_H

#include <algorithm>
#include <cstddef>
#include <memory>
#include <ucontext.h>
#include <vector>

class SharedStack {
public:
  using Body = void (*)(SharedStack &, long &);

  std::size_t spawn(Body body, long &argument) {
    fibers_.push_back(std::make_unique<Fiber>(Fiber{body, &argument, {}, {}}));
    return fibers_.size() - 1;
  }

  /// The body must yield before it ends.
  void resume(std::size_t id) {
    running_ = fibers_[id].get();
    if (running_->saved.empty())
      prepare();
    else
      std::copy_backward(running_->saved.begin(), running_->saved.end(), stack_.end());
    swapcontext(&resumer_, &running_->context);
    running_->saved.assign(deepest_, stack_.data() + stack_.size());
  }

  [[gnu::noinline]] void yield() {
    deepest_ = stack_pointer_of_caller();
    swapcontext(&running_->context, &resumer_);
    asm volatile(""); // no tail call, so that this frame is all that lies above deepest_
  }

private:
  struct Fiber {
    Body body;
    long *argument;
    ucontext_t context;
    std::vector<char> saved;
  };

  [[gnu::noinline]] static char *stack_pointer_of_caller() {
    return static_cast<char *>(__builtin_frame_address(0));
  }

  void prepare() {
    static SharedStack *self; // makecontext passes only ints
    self = this;
    getcontext(&running_->context);
    running_->context.uc_stack.ss_sp = stack_.data();
    running_->context.uc_stack.ss_size = stack_.size();
    makecontext(
        &running_->context, [] { self->running_->body(*self, *self->running_->argument); }, 0);
  }

  std::vector<char> stack_ = std::vector<char>(std::size_t{1} << 20U);
  std::vector<std::unique_ptr<Fiber>> fibers_;
  ucontext_t resumer_{};
  Fiber *running_ = nullptr;
  char *deepest_ = nullptr;
};

#endif
