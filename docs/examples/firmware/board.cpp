// Start-up code, the vector table and the serial port.

#include "board.h"

#include <cstdint>

// From board.ld.
extern "C" std::uint32_t data_image[], data_start[], data_end[], bss_start[], bss_end[];

namespace {

enum class Register : std::uint32_t {
  uart_data = 0x4000'4000,
  uart_state = 0x4000'4004,
  uart_control = 0x4000'4008,
  uart_divider = 0x4000'4010,
  systick_control = 0xE000'E010,
  systick_reload = 0xE000'E014,
  reset_control = 0xE000'ED0C,
};

constexpr std::uint32_t clock_hz = 25'000'000;

volatile std::uint32_t &at(Register address) {
  return *reinterpret_cast<volatile std::uint32_t *>(static_cast<std::uintptr_t>(address));
}

void put(unsigned character) {
  while ((at(Register::uart_state) & 1U) != 0) { // the transmit buffer is full
  }
  at(Register::uart_data) = character;
}

void on_fault() { board::halt("fault"); }

} // namespace

void board::print(const char *text) {
  for (; *text != '\0'; ++text)
    put(static_cast<unsigned char>(*text));
}

void board::print(unsigned number) {
  if (number >= 10)
    print(number / 10);
  put('0' + number % 10);
}

void board::halt(const char *reason) {
  print(reason);
  put('\n');
  at(Register::reset_control) = 0x05FA'0004; // the key, and SYSRESETREQ
  for (;;)
    sleep();
}

extern "C" [[noreturn]] void on_reset() {
  // Volatile, or the compiler makes these loops calls into the C library.
  const std::uint32_t *image = data_image;
  for (volatile std::uint32_t *word = data_start; word != data_end; ++word)
    *word = *image++;
  for (volatile std::uint32_t *word = bss_start; word != bss_end; ++word)
    *word = 0;

  at(Register::uart_divider) = clock_hz / 115'200;
  at(Register::uart_control) = 1; // transmit
  at(Register::systick_reload) = clock_hz / 1000 - 1;
  at(Register::systick_control) = 7; // count the processor's clock, and interrupt

  run();
  board::halt("done");
}

using Handler = void (*)();
[[gnu::used, gnu::section(".vectors")]] const Handler vectors[] = {
    on_reset, on_fault, on_fault, on_fault, on_fault, on_fault, nullptr, nullptr,
    nullptr,  nullptr,  on_fault, on_fault, nullptr,  on_fault, on_tick};
