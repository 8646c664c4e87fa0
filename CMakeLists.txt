cmake_minimum_required(VERSION 3.21)
project(decoro VERSION 0.1.0 LANGUAGES NONE
        DESCRIPTION "Rewrites C++20 coroutines to plain C++17")

if(NOT PROJECT_IS_TOP_LEVEL)
  include(tool/package/Subproject.cmake)
  return()
endif()

enable_language(C CXX) # LLVM's package runs checks in C.
option(DECORO_WERROR "Treat warnings in decoro's own code as errors" OFF)

# Debian keeps each LLVM in a prefix of its own, which CMake does not search.
# A request for one version refuses every other, so none is made.
find_package(LLVM REQUIRED CONFIG HINTS /usr/lib/llvm-22 /usr/lib/llvm-19)
if(NOT LLVM_VERSION_MAJOR MATCHES "^(19|22)$")
  message(FATAL_ERROR "decoro needs LLVM 19 or 22, and ${LLVM_DIR} has ${LLVM_PACKAGE_VERSION}. "
                      "Install one, and name the folder of its LLVMConfig.cmake with -DLLVM_DIR.")
endif()
find_library(DECORO_CLANG_LIBRARY clang-cpp PATHS ${LLVM_LIBRARY_DIR} NO_DEFAULT_PATH REQUIRED)

add_library(decoro-options INTERFACE)
target_compile_features(decoro-options INTERFACE cxx_std_20)
target_compile_options(decoro-options INTERFACE -Wall -Wextra $<$<BOOL:${DECORO_WERROR}>:-Werror>)
# libstdc++ 12's std::stable_sort calls a function that it has deprecated, and Clang says so.
target_compile_options(decoro-options INTERFACE $<$<CXX_COMPILER_ID:Clang>:-Wno-deprecated-declarations>)
# A failed assertion is better than wrong output, so every kind of build keeps them. Most of the time
# is spent in Clang's library, so a build of no named kind does well with the quick -O1.
target_compile_options(decoro-options INTERFACE -UNDEBUG $<$<CONFIG:>:-O1>)
target_include_directories(decoro-options INTERFACE lib)
target_include_directories(decoro-options SYSTEM INTERFACE ${LLVM_INCLUDE_DIRS})
target_link_libraries(decoro-options INTERFACE ${DECORO_CLANG_LIBRARY} LLVM)

file(GLOB_RECURSE library_sources CONFIGURE_DEPENDS lib/*.cpp)
if(LLVM_VERSION_MAJOR EQUAL 19)
  target_include_directories(decoro-options INTERFACE lib/compat/llvm19)
else()
  list(FILTER library_sources EXCLUDE REGEX "/lib/compat/llvm19/[^/]*$")
endif()
add_library(decoro-lib STATIC ${library_sources})
target_link_libraries(decoro-lib PUBLIC decoro-options)
target_include_directories(decoro-lib PRIVATE ${PROJECT_BINARY_DIR}/generated)
target_precompile_headers(decoro-lib PRIVATE lib/Precompiled.h)
configure_file(lib/driver/Config.h.in generated/driver/Config.h)
include(lib/explain/Page.cmake)
decoro_embed_page(generated/explain/Page.h)

add_subdirectory(tool)

option(BUILD_TESTING "Build the tests" ON)
if(BUILD_TESTING)
  enable_testing()
  add_subdirectory(test)
endif()
