find_package(GTest REQUIRED)
find_program(DECORO_LIT NAMES lit lit.py NAMES_PER_DIR REQUIRED
             HINTS ${LLVM_TOOLS_BINARY_DIR} ${LLVM_INSTALL_PREFIX}/build/utils/lit)

file(GLOB unit_sources CONFIGURE_DEPENDS unit/*.cpp)
add_executable(decoro-unit-tests ${unit_sources})
target_link_libraries(decoro-unit-tests PRIVATE decoro-lib GTest::gtest_main)
target_include_directories(decoro-unit-tests PRIVATE ${PROJECT_SOURCE_DIR}/runtime/include)
# Where libc++ is installed, LLVM's folder has a <cxxabi.h> that hides libstdc++'s.
target_compile_definitions(decoro-unit-tests PRIVATE GTEST_HAS_CXXABI_H_=0)
target_precompile_headers(decoro-unit-tests REUSE_FROM decoro-lib)
set_target_properties(decoro-unit-tests PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY $<1:${PROJECT_BINARY_DIR}/bin>)

# A plugin for the clang-tidy of `./dev lint`.
add_library(decoro-own-code MODULE EXCLUDE_FROM_ALL support/own_code.cpp)
target_link_libraries(decoro-own-code PRIVATE decoro-options)

add_test(NAME lit COMMAND ${DECORO_LIT} -sv -Dbuild=${PROJECT_BINARY_DIR}
                          -Dllvm=${LLVM_TOOLS_BINARY_DIR} ${CMAKE_CURRENT_SOURCE_DIR})
