# decoro_lower(<target> [SOURCES <file>...] [ONLY <path>...] [MAX_FRAME_SIZE <bytes>]
#              [OPTIONS <option>...])
#
# Each source is replaced by the output of a custom command. The command is not told the flags: it
# looks up its own output in compile_commands.json, and so parses with exactly the command line that
# will compile it, whatever CMake made that line from. docs/cmake.md is the manual.
if(CMAKE_VERSION VERSION_LESS 3.21)
  message(FATAL_ERROR "decoro needs CMake 3.21 or later")
endif()
cmake_policy(PUSH)
cmake_policy(VERSION 3.21)

function(_decoro_add_targets command include)
  if(TARGET decoro::runtime)
    return()
  endif()
  add_executable(decoro::decoro IMPORTED GLOBAL)
  set_target_properties(decoro::decoro PROPERTIES IMPORTED_LOCATION "${command}")

  add_library(decoro::runtime INTERFACE IMPORTED GLOBAL)
  target_compile_features(decoro::runtime INTERFACE cxx_std_17)
  target_include_directories(decoro::runtime SYSTEM INTERFACE
    "${include}" "${include}/decoro/compat")
  target_compile_options(decoro::runtime INTERFACE
    "$<$<COMPILE_LANGUAGE:CXX,CUDA>:SHELL:-include decoro/config.h>")
endfunction()

function(decoro_lower target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" MAX_FRAME_SIZE "SOURCES;ONLY;OPTIONS")
  if(arg_UNPARSED_ARGUMENTS OR arg_KEYWORDS_MISSING_VALUES)
    message(FATAL_ERROR "decoro_lower: cannot make sense of "
                        "'${arg_UNPARSED_ARGUMENTS}${arg_KEYWORDS_MISSING_VALUES}'")
  endif()
  if(NOT TARGET "${target}")
    message(FATAL_ERROR "decoro_lower: there is no target '${target}'")
  endif()
  if(NOT CMAKE_GENERATOR MATCHES "Ninja|Makefiles")
    message(FATAL_ERROR "decoro_lower needs a Ninja or Makefile generator")
  endif()

  set(options ${arg_OPTIONS})
  foreach(path IN LISTS arg_ONLY)
    cmake_path(ABSOLUTE_PATH path NORMALIZE)
    list(APPEND options "--only=${path}")
  endforeach()
  if(DEFINED arg_MAX_FRAME_SIZE)
    list(APPEND options "--max-frame-size=${arg_MAX_FRAME_SIZE}")
  endif()

  # Properties, because target_link_libraries would fix which of its signatures the user may use.
  set_property(TARGET ${target} APPEND PROPERTY LINK_LIBRARIES decoro::runtime)
  set_property(TARGET ${target} APPEND PROPERTY INTERFACE_LINK_LIBRARIES
               "$<BUILD_INTERFACE:decoro::runtime>")
  set_property(TARGET ${target} PROPERTY EXPORT_COMPILE_COMMANDS ON)

  # The rest of this directory may still add sources and set their properties.
  cmake_language(EVAL CODE "cmake_language(DEFER CALL _decoro_lower_now
    [==[${target}]==] [==[${arg_SOURCES}]==] [==[${options}]==])")
endfunction()

function(_decoro_lower_now target chosen options)
  get_target_property(home ${target} SOURCE_DIR)
  get_target_property(sources ${target} SOURCES)
  list(TRANSFORM chosen PREPEND "${CMAKE_CURRENT_SOURCE_DIR}/" REGEX "^[^/]")
  cmake_path(CONVERT "${chosen}" TO_CMAKE_PATH_LIST chosen NORMALIZE)
  set(missing ${chosen})
  _decoro_await_generated(ready ${target})

  set(replaced "")
  set(outputs "")
  foreach(entry IN LISTS sources)
    # An entry may be part of a generator expression, as in $<$<CONFIG:Debug>:trace.cpp>.
    if(entry MATCHES "^(.*\\$<.*:)?([^<>]+)(>*)$")
      set(before "${CMAKE_MATCH_1}")
      set(after "${CMAKE_MATCH_3}")
      _decoro_locate(source ${target} "${CMAKE_MATCH_2}")
      _decoro_is_lowerable(lowerable ${target} "${source}")
      if(lowerable AND (NOT chosen OR source IN_LIST chosen))
        list(REMOVE_ITEM missing "${source}")
        _decoro_lower_source(output ${target} "${source}" "${options}" "${ready}")
        set(entry "${before}${output}${after}")
        list(APPEND outputs "${entry}")
      endif()
    endif()
    list(APPEND replaced "${entry}")
  endforeach()
  if(missing)
    message(FATAL_ERROR "decoro_lower: not a C++ or CUDA source of '${target}': ${missing}")
  endif()
  set_property(TARGET ${target} PROPERTY SOURCES "${replaced}")

  # A custom command serves only the targets of its own directory.
  if(outputs AND NOT home STREQUAL CMAKE_CURRENT_SOURCE_DIR)
    string(MD5 id "${outputs}")
    add_custom_target(${target}-decoro-${id} DEPENDS ${outputs})
    get_target_property(earlier ${target} MANUALLY_ADDED_DEPENDENCIES)
    if(earlier)
      add_dependencies(${target}-decoro-${id} ${earlier})
    endif()
    add_dependencies(${target} ${target}-decoro-${id})
  endif()
endfunction()

# Sets `result` to a file that is made after the target's generated headers. Its time never changes,
# so it gives only an order: the depfiles say which source needs which header.
function(_decoro_await_generated result target)
  get_target_property(sources ${target} SOURCES)
  list(FILTER sources INCLUDE REGEX "^[^<>]+\\.(h|hh|hpp|hxx|cuh|inc|inl|ipp|def)$")
  set(headers "")
  foreach(entry IN LISTS sources)
    _decoro_locate(header ${target} "${entry}")
    get_source_file_property(generated "${header}" GENERATED)
    if(generated)
      list(APPEND headers "${header}")
    endif()
  endforeach()
  set(stamp "")
  if(headers)
    set(stamp "${CMAKE_CURRENT_BINARY_DIR}/${target}.decoro/headers")
    get_source_file_property(known "${stamp}" GENERATED)
    if(NOT known)
      add_custom_command(OUTPUT "${stamp}" COMMAND touch -a "${stamp}" DEPENDS ${headers}
                         COMMENT "" VERBATIM)
    endif()
  endif()
  set(${result} "${stamp}" PARENT_SCOPE)
endfunction()

# A relative source is in the target's source directory, or else generated in its binary one.
function(_decoro_locate result target path)
  get_target_property(base ${target} SOURCE_DIR)
  if(NOT EXISTS "${base}/${path}")
    get_target_property(base ${target} BINARY_DIR)
  endif()
  cmake_path(ABSOLUTE_PATH path BASE_DIRECTORY "${base}" NORMALIZE)
  set(${result} "${path}" PARENT_SCOPE)
endfunction()

function(_decoro_is_lowerable result target source)
  set(${result} FALSE PARENT_SCOPE)
  if(NOT source MATCHES "\\.[^./]+$" OR source MATCHES "\\.decoro/")
    return()
  endif()
  get_source_file_property(language "${source}" TARGET_DIRECTORY ${target} LANGUAGE)
  get_source_file_property(skipped "${source}" TARGET_DIRECTORY ${target} HEADER_FILE_ONLY)
  if(NOT skipped AND (language MATCHES "^(CXX|CUDA)$" OR source MATCHES "\\.(cpp|cc|cxx|cu)$"))
    set(${result} TRUE PARENT_SCOPE)
  endif()
endfunction()

# Sets `result` to the lowered file, which has $<CONFIG> in its path under a multi-config generator.
function(_decoro_lower_source result target source options ready)
  # The hash keeps two sources of one name apart.
  get_target_property(home ${target} SOURCE_DIR)
  file(RELATIVE_PATH shown "${home}" "${source}")
  string(MD5 hash "${shown}")
  string(SUBSTRING ${hash} 0 8 hash)
  cmake_path(GET source FILENAME name)
  set(folder "${CMAKE_CURRENT_BINARY_DIR}/${target}.decoro/${hash}")

  get_property(multi_config GLOBAL PROPERTY GENERATOR_IS_MULTI_CONFIG)
  if(multi_config)
    set(output "${folder}/$<CONFIG>/${name}")
    list(TRANSFORM CMAKE_CONFIGURATION_TYPES REPLACE "^.+$" "${folder}/\\0/${name}"
         OUTPUT_VARIABLE outputs)
  else()
    set(output "${folder}/${name}")
    set(outputs "${output}")
  endif()

  foreach(property COMPILE_DEFINITIONS COMPILE_FLAGS COMPILE_OPTIONS INCLUDE_DIRECTORIES LANGUAGE
                   OBJECT_DEPENDS SKIP_PRECOMPILE_HEADERS)
    get_property(${property} SOURCE "${source}" TARGET_DIRECTORY ${target} PROPERTY ${property})
    if(NOT "${${property}}" STREQUAL "")
      set_property(SOURCE ${outputs} TARGET_DIRECTORY ${target} PROPERTY ${property}
                   "${${property}}")
    endif()
  endforeach()
  # In a unity build the file would have no command of its own.
  set_source_files_properties(${outputs} TARGET_DIRECTORY ${target}
    PROPERTIES GENERATED ON SKIP_UNITY_BUILD_INCLUSION ON)

  if(LANGUAGE STREQUAL "CUDA" OR source MATCHES "\\.cu$")
    set(LANGUAGE CUDA)
  else()
    set(LANGUAGE CXX)
  endif()
  _decoro_write_settings("${output}.settings" ${target} ${LANGUAGE}
    "${COMPILE_DEFINITIONS} ${COMPILE_FLAGS} ${COMPILE_OPTIONS} ${INCLUDE_DIRECTORIES}")

  # The build runs the programs of its own database anyway.
  add_custom_command(OUTPUT "${output}"
    COMMAND decoro::decoro "${source}" -o "${output}" -p "${CMAKE_BINARY_DIR}"
            --depfile "${output}.d" --forward --tracked "--query-driver=*" ${options}
    DEPENDS decoro::decoro "${source}" "${output}.settings" ${ready} ${OBJECT_DEPENDS}
    DEPFILE "${output}.d"
    COMMENT "Lowering ${shown}"
    VERBATIM)
  set(${result} "${output}" PARENT_SCOPE)
endfunction()

# Writes a file that changes only when the target's flags do. compile_commands.json cannot serve: it
# is written again on every run of CMake.
function(_decoro_write_settings file target language text)
  foreach(property COMPILE_DEFINITIONS COMPILE_FEATURES COMPILE_FLAGS COMPILE_OPTIONS DEFINE_SYMBOL
                   INCLUDE_DIRECTORIES POSITION_INDEPENDENT_CODE PRECOMPILE_HEADERS TYPE
                   ${language}_EXTENSIONS ${language}_STANDARD)
    string(APPEND text "\n${property} $<TARGET_PROPERTY:${target},${property}>")
  endforeach()
  get_target_property(home ${target} SOURCE_DIR)
  get_directory_property(flags DIRECTORY "${home}" DEFINITION CMAKE_${language}_FLAGS)
  string(APPEND text "\n${CMAKE_${language}_COMPILER} ${CMAKE_${language}_COMPILER_VERSION} ${flags}")
  foreach(config IN LISTS CMAKE_CONFIGURATION_TYPES CMAKE_BUILD_TYPE)
    string(TOUPPER "${config}" upper)
    get_directory_property(flags DIRECTORY "${home}" DEFINITION CMAKE_${language}_FLAGS_${upper})
    string(APPEND text "$<$<CONFIG:${config}>: ${flags}>")
  endforeach()
  file(GENERATE OUTPUT "${file}" CONTENT "${text}\n" TARGET ${target}
       CONDITION "$<COMPILE_LANGUAGE:${language}>")
endfunction()

cmake_policy(POP)
