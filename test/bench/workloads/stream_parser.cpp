// A parser of messages with variable-length fields, in layers of tasks. Its input comes in packets.

#include "../task.h"
#include "../workload.h"

#include <algorithm>
#include <vector>

namespace {

constexpr int messages = 500;
constexpr std::size_t packet_size = 1'460;

void put_number(std::vector<unsigned char> &bytes, unsigned number) {
  for (; number >= 128; number >>= 7U)
    bytes.push_back(static_cast<unsigned char>(number | 128U));
  bytes.push_back(static_cast<unsigned char>(number));
}

/// Each message is a count of fields. An even tag has a number after it, and an odd one a text.
std::vector<unsigned char> make_input() {
  std::vector<unsigned char> bytes;
  for (unsigned message = 0; message != messages; ++message) {
    put_number(bytes, 3 + (message % 5));
    for (unsigned tag = 0; tag != 3 + (message % 5); ++tag) {
      put_number(bytes, tag);
      put_number(bytes, tag % 2 == 0 ? message * message * tag : tag + 4);
      bytes.insert(bytes.end(), tag % 2 == 0 ? 0 : tag + 4, static_cast<unsigned char>(message));
    }
  }
  return bytes;
}

const std::vector<unsigned char> &input() {
  static const std::vector<unsigned char> bytes = make_input();
  return bytes;
}

struct Stream {
  const unsigned char *next, *end;
  std::coroutine_handle<> reader;

  struct Arrival : std::suspend_always {
    Stream &stream;
    void await_suspend(std::coroutine_handle<> task) const noexcept { stream.reader = task; }
  };

  Task<unsigned> byte() {
    if (next == end)
      co_await Arrival{{}, *this};
    co_return *next++;
  }
};

Task<unsigned> number(Stream &stream) {
  unsigned value = 0;
  for (unsigned shift = 0;; shift += 7) {
    const unsigned byte = co_await stream.byte();
    value |= (byte & 127U) << shift;
    if (byte < 128)
      co_return value;
  }
}

Task<Checksum> field(Stream &stream) {
  const unsigned tag = co_await number(stream);
  const unsigned value = co_await number(stream);
  Checksum sum = value;
  for (unsigned left = tag % 2 == 0 ? 0 : value; left != 0; --left)
    sum += co_await stream.byte();
  co_return sum;
}

Task<Checksum> message(Stream &stream) {
  Checksum sum = 0;
  for (unsigned left = co_await number(stream); left != 0; --left)
    sum += co_await field(stream);
  co_return sum;
}

Task<Checksum> parse(Stream &stream) {
  Checksum sum = 0;
  for (int left = messages; left != 0; --left)
    sum += co_await message(stream);
  co_return sum;
}

unsigned number_by_hand(const unsigned char *&next) {
  unsigned value = 0;
  for (unsigned shift = 0;; shift += 7) {
    value |= (*next & 127U) << shift;
    if (*next++ < 128)
      return value;
  }
}

} // namespace

int operations() { return static_cast<int>(input().size()); }

Checksum with_coroutines() {
  Stream stream{input().data(), input().data(), {}};
  Task<Checksum> task = parse(stream);
  stream.reader = task.await_suspend(std::noop_coroutine());
  for (std::size_t sent = 0; stream.reader;) {
    sent = std::min(sent + packet_size, input().size());
    stream.end = input().data() + sent;
    std::exchange(stream.reader, nullptr).resume();
  }
  return task.await_resume();
}

Checksum by_hand() {
  const unsigned char *next = input().data();
  Checksum sum = 0;
  for (int count = 0; count != messages; ++count)
    for (unsigned fields = number_by_hand(next); fields != 0; --fields) {
      const unsigned tag = number_by_hand(next);
      const unsigned value = number_by_hand(next);
      sum += value;
      for (unsigned left = tag % 2 == 0 ? 0 : value; left != 0; --left)
        sum += *next++;
    }
  return sum;
}
