// What the firmware needs of an Arm MPS2 board with a Cortex-M3.

#ifndef FIRMWARE_BOARD_H
#define FIRMWARE_BOARD_H

// The application defines these two. on_tick() is the SysTick interrupt's handler.
void run();
void on_tick();

namespace board {

void print(const char *text);
void print(unsigned number);

/// Prints `reason` and resets the board, which ends QEMU under -no-reboot.
[[noreturn]] void halt(const char *reason);

/// Holds interrupts back for as long as it lives. It does not nest.
struct InterruptsOff {
  InterruptsOff() { asm volatile("cpsid i" ::: "memory"); }
  ~InterruptsOff() { asm volatile("cpsie i" ::: "memory"); }
};

/// Returns once an interrupt is pending, even one that is held back.
inline void sleep() { asm volatile("wfi" ::: "memory"); }

} // namespace board

#endif // FIRMWARE_BOARD_H
