# decoro inside another project, by FetchContent or add_subdirectory.
#
# That project's compiler may be too old to build the command, or may build for another machine. So
# the command is a build of its own, with the host's default compiler.
include(ExternalProject)
include("${CMAKE_CURRENT_LIST_DIR}/DecoroLower.cmake")

set(DECORO_HOST_ARGS "" CACHE STRING "Arguments for the cmake that configures the decoro command")

set(host "${PROJECT_BINARY_DIR}/host")
ExternalProject_Add(decoro-host
  SOURCE_DIR "${PROJECT_SOURCE_DIR}"
  BINARY_DIR "${host}"
  CONFIGURE_COMMAND
    "${CMAKE_COMMAND}" -E env --unset=CC --unset=CXX --unset=CFLAGS --unset=CXXFLAGS
                              --unset=LDFLAGS --unset=CMAKE_TOOLCHAIN_FILE
    "${CMAKE_COMMAND}" -S <SOURCE_DIR> -B <BINARY_DIR> -G "${CMAKE_GENERATOR}"
                       "-DCMAKE_MAKE_PROGRAM=${CMAKE_MAKE_PROGRAM}"
                       -DBUILD_TESTING=OFF ${DECORO_HOST_ARGS}
  BUILD_COMMAND "${CMAKE_COMMAND}" --build <BINARY_DIR>
  INSTALL_COMMAND ""
  BUILD_BYPRODUCTS "${host}/bin/decoro"
  USES_TERMINAL_BUILD ON
  EXCLUDE_FROM_ALL ON)

# A newer checkout builds the command again.
file(GLOB_RECURSE sources "${PROJECT_SOURCE_DIR}/lib/*" "${PROJECT_SOURCE_DIR}/tool/*")
ExternalProject_Add_StepDependencies(decoro-host build ${sources})

_decoro_add_targets("${host}/bin/decoro" "${PROJECT_SOURCE_DIR}/runtime/include")
add_dependencies(decoro::decoro decoro-host)
