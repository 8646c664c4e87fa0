MEMORY {
  FLASH (rx) : ORIGIN = 0x00000000, LENGTH = 64K
  RAM (rw)   : ORIGIN = 0x20000000, LENGTH = 4K
}

ENTRY(on_reset)

SECTIONS {
  .text : {
    LONG(ORIGIN(RAM) + LENGTH(RAM)) /* the first stack pointer */
    KEEP(*(.vectors))
    *(.text* .rodata*)
  } > FLASH
  .ARM.exidx : { *(.ARM.exidx*) } > FLASH
  .init_array : { KEEP(*(.init_array*)) } > FLASH

  .data : ALIGN(4) { *(.data*) . = ALIGN(4); } > RAM AT > FLASH
  .bss : ALIGN(4) { *(.bss* COMMON) . = ALIGN(4); } > RAM
}

data_image = LOADADDR(.data);
data_start = ADDR(.data);
data_end = ADDR(.data) + SIZEOF(.data);
bss_start = ADDR(.bss);
bss_end = ADDR(.bss) + SIZEOF(.bss);

ASSERT(SIZEOF(.init_array) == 0, "on_reset runs no constructors")
