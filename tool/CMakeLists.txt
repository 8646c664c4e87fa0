file(GLOB tool_sources CONFIGURE_DEPENDS *.cpp)
add_executable(decoro ${tool_sources})
target_link_libraries(decoro PRIVATE decoro-lib)
set_target_properties(decoro PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY $<1:${PROJECT_BINARY_DIR}/bin>
  INSTALL_RPATH ${LLVM_LIBRARY_DIR}
  BUILD_WITH_INSTALL_RPATH ON)

# The command finds the runtime at ../share/decoro, in the build tree as in an installation.
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/runtime ${PROJECT_BINARY_DIR}/share/decoro SYMBOLIC)

include(package/Install.cmake)
