# cmake -S . -B build --toolchain cortex-m3.cmake && cmake --build build
# qemu-system-arm -M mps2-an385 -nographic -no-reboot -kernel build/lowered.elf
cmake_minimum_required(VERSION 3.21)
project(firmware LANGUAGES CXX)

find_package(decoro REQUIRED)

set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_EXTENSIONS OFF)
add_compile_options(-Os -fno-exceptions -fno-rtti -ffunction-sections -fdata-sections -Wall -Wextra)
add_link_options(-nostartfiles "-T${PROJECT_SOURCE_DIR}/board.ld" LINKER:--gc-sections)

add_executable(lowered.elf main.cpp board.cpp)
target_compile_definitions(lowered.elf PRIVATE DECORO_NO_HEAP)
target_link_options(lowered.elf PRIVATE LINKER:-Map=lowered.map)
decoro_lower(lowered.elf SOURCES main.cpp)

# The same source with the compiler's own coroutines, to compare.
add_executable(native.elf main.cpp board.cpp)
target_compile_options(native.elf PRIVATE -fcoroutines)
target_compile_definitions(native.elf PRIVATE FIRMWARE_NATIVE)
target_link_libraries(native.elf PRIVATE decoro::runtime)
