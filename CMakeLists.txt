cmake_minimum_required(VERSION 3.21)
project(Sightline VERSION 0.2.0 LANGUAGES C
        DESCRIPTION "Batched visibility, sight and ground queries for game worlds")

include(CMakeDependentOption)
option(SIGHTLINE_PROGRAMS "Build the daemon and the command, and so every library" ON)
cmake_dependent_option(SIGHTLINE_CLIENT "Build the client library" ON "NOT SIGHTLINE_PROGRAMS" ON)
cmake_dependent_option(SIGHTLINE_FORMATS "Build the level readers" ON "NOT SIGHTLINE_PROGRAMS" ON)
option(SIGHTLINE_WERROR "Treat compiler warnings as errors" OFF)
set(SIGHTLINE_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

include(GNUInstallDirs)
include(cmake/CompilerSettings.cmake)
find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)

# A program finds its helpers by the same relative path in the build tree as in an installed one.
file(RELATIVE_PATH SIGHTLINE_HELPERS_FROM_PROGRAMS ${CMAKE_INSTALL_FULL_BINDIR}
     ${CMAKE_INSTALL_FULL_LIBEXECDIR}/sightline)
function(sightline_helper target)
  set_target_properties(${target} PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/${SIGHTLINE_HELPERS_FROM_PROGRAMS})
  install(TARGETS ${target} DESTINATION ${CMAKE_INSTALL_LIBEXECDIR}/sightline)
endfunction()

add_subdirectory(common)
add_subdirectory(core)
if(SIGHTLINE_FORMATS)
  enable_language(CXX) # For Draco and <charconv>, which have no C interface.
  add_subdirectory(common/rows)
  add_subdirectory(core/formats)
endif()
if(SIGHTLINE_CLIENT)
  add_subdirectory(proto)
  add_subdirectory(client)
endif()
include(cmake/Libraries.cmake)

if(SIGHTLINE_PROGRAMS)
  add_subdirectory(server)
  add_subdirectory(deploy)
endif()

# A project that fetches this one gets none of the rest, whatever its own BUILD_TESTING says.
if(PROJECT_IS_TOP_LEVEL AND SIGHTLINE_PROGRAMS)
  option(BUILD_TESTING "Build the tests" ON)
  option(SIGHTLINE_BENCHMARK "Build the benchmark, which needs Embree" OFF)
  if(BUILD_TESTING OR SIGHTLINE_BENCHMARK)
    add_subdirectory(tests/oracle)
  endif()
  if(BUILD_TESTING)
    enable_testing()
    add_subdirectory(examples/c)
    add_subdirectory(tests)
  endif()
  if(SIGHTLINE_BENCHMARK)
    add_subdirectory(tests/bench)
  endif()
  include(cmake/DebianPackage.cmake)
endif()
