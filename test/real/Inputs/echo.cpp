// A TCP echo server and two clients on loopback. The argument is how many lines each client sends.

#include <asio/awaitable.hpp>
#include <asio/co_spawn.hpp>
#include <asio/experimental/awaitable_operators.hpp>
#include <asio/io_context.hpp>
#include <asio/ip/tcp.hpp>
#include <asio/read.hpp>
#include <asio/steady_timer.hpp>
#include <asio/use_awaitable.hpp>
#include <asio/write.hpp>

#include <array>
#include <chrono>
#include <cstddef>
#include <exception>
#include <iostream>
#include <string>
#include <system_error>
#include <utility>

using asio::awaitable;
using asio::use_awaitable;
using asio::ip::tcp;
using namespace asio::experimental::awaitable_operators;
using namespace std::chrono_literals;

namespace {

void rethrow(const std::exception_ptr &error) {
  if (error)
    std::rethrow_exception(error);
}

awaitable<void> sleep_for(std::chrono::milliseconds duration) {
  asio::steady_timer timer(co_await asio::this_coro::executor, duration);
  co_await timer.async_wait(use_awaitable);
}

awaitable<void> echo(tcp::socket socket, std::size_t &echoed) {
  try {
    std::array<char, 256> data{};
    for (;;) {
      std::size_t size = co_await socket.async_read_some(asio::buffer(data), use_awaitable);
      echoed += co_await asio::async_write(socket, asio::buffer(data, size), use_awaitable);
    }
  } catch (const std::system_error &error) {
    std::cout << "server: " << error.code().message() << '\n';
  }
}

awaitable<void> serve(tcp::acceptor &acceptor, int connections, std::size_t &echoed) {
  while (connections-- > 0)
    asio::co_spawn(acceptor.get_executor(),
                   echo(co_await acceptor.async_accept(use_awaitable), echoed), rethrow);
}

awaitable<std::string> receive(tcp::socket &socket, std::size_t size) {
  std::string text(size, '\0');
  co_await asio::async_read(socket, asio::buffer(text), use_awaitable);
  co_return text;
}

awaitable<std::string> round_trip(tcp::socket &socket, std::string line) {
  co_await asio::async_write(socket, asio::buffer(line), use_awaitable);
  co_return co_await receive(socket, line.size());
}

/// Returns a report of the conversation.
awaitable<std::string> client(std::string name, tcp::endpoint server, int lines) {
  tcp::socket socket(co_await asio::this_coro::executor);
  co_await socket.async_connect(server, use_awaitable);

  int intact = 0;
  for (int i = 0; i < lines; ++i) {
    const std::string line = name + " says " + std::to_string(i);
    // The echo wins this race, which cancels the timer.
    auto winner = co_await (round_trip(socket, line) || sleep_for(1min));
    if (winner.index() == 0 && std::get<0>(winner) == line)
      ++intact;
  }

  // Nothing more is coming, so the timer wins this one, which cancels the read.
  const bool silent = (co_await (receive(socket, 1) || sleep_for(1ms))).index() == 1;
  co_return name + ": " + std::to_string(intact) + " lines came back, then " +
      (silent ? "silence" : "more");
}

} // namespace

int main(int argc, char **argv) {
  const int lines = argc > 1 ? std::stoi(argv[1]) : 3;
  asio::io_context context;
  tcp::acceptor acceptor(context, {asio::ip::address_v4::loopback(), 0});
  std::size_t echoed = 0;
  std::string reports;

  auto converse = [&]() -> awaitable<void> {
    const tcp::endpoint server = acceptor.local_endpoint();
    auto [first, second] = co_await (client("red", server, lines) && client("blue", server, lines));
    reports = first + '\n' + second + '\n';
  };

  asio::co_spawn(context, serve(acceptor, 2, echoed), rethrow);
  asio::co_spawn(context, converse, rethrow);
  context.run();
  std::cout << reports << echoed << " bytes echoed\n";
}
