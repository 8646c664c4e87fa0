// What target.cpp needs on an ATmega328P: a heap, a serial port, and an end that stops a simulator.

#include <avr/interrupt.h>
#include <avr/io.h>
#include <avr/sleep.h>
#include <stdio.h>

// The <stdlib.h> at hand belongs to the C++ library of another processor.
extern "C" void *malloc(size_t);
extern "C" void free(void *);

void *operator new(size_t size) { return malloc(size); }
void operator delete(void *block) noexcept { free(block); }
void operator delete(void *block, size_t) noexcept { free(block); }

static int put(char byte, FILE *) {
  loop_until_bit_is_set(UCSR0A, UDRE0);
  UDR0 = byte;
  return 0;
}

[[gnu::constructor]] static void open_port() {
  UCSR0B = _BV(TXEN0);
  fdevopen(put, nullptr);
}

[[gnu::destructor]] static void stop() {
  cli();
  sleep_enable();
  sleep_cpu();
}
