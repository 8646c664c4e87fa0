// Asio's outermost frame points at its innermost, and the chain is still shown the right way up.
// RUN: %decoro --launch %gxx -std=c++17 -DDECORO_DEBUG -DASIO_HAS_CO_AWAIT -DASIO_HAS_STD_COROUTINE -pthread %s -o %t
// RUN: %t | FileCheck %s
#include <utility>

#include <asio/awaitable.hpp>
#include <asio/co_spawn.hpp>
#include <asio/detached.hpp>
#include <asio/io_context.hpp>
#include <asio/post.hpp>
#include <asio/use_awaitable.hpp>
#include <decoro/debug.h>

asio::awaitable<void> inner() {
  co_await asio::post(co_await asio::this_coro::executor, asio::use_awaitable);
  decoro::debug::dump(stdout);
}
asio::awaitable<void> middle() { co_await inner(); }
asio::awaitable<void> outer() { co_await middle(); }

// CHECK:      {{^0x[0-9a-f]+}} inner running after asio.cpp:15
// CHECK-NEXT: awaited by {{.*}} middle suspended at asio.cpp:18
// CHECK-NEXT: awaited by {{.*}} outer suspended at asio.cpp:19
// CHECK-NEXT: awaited by {{.*}} asio::detail::co_spawn_entry_point suspended at co_spawn.hpp:{{[0-9]+}}
// CHECK-NOT:  {{.}}
int main() {
  asio::io_context io;
  asio::co_spawn(io, outer(), asio::detached);
  io.run();
}
