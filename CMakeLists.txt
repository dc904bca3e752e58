cmake_minimum_required(VERSION 3.20)
project(Sightline VERSION 0.1.0 LANGUAGES C)

option(BUILD_TESTING "Build the tests" ON)
option(SIGHTLINE_BENCHMARK "Build the benchmark, which needs Embree" OFF)
option(SIGHTLINE_WERROR "Treat compiler warnings as errors" OFF)
set(SIGHTLINE_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES AND CMAKE_SOURCE_DIR STREQUAL PROJECT_SOURCE_DIR)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

include(GNUInstallDirs)
include(cmake/CompilerSettings.cmake)
find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)

add_subdirectory(core)
add_subdirectory(core/formats)
add_subdirectory(proto)
add_subdirectory(server)
add_subdirectory(client)

install(DIRECTORY deploy/sample DESTINATION ${CMAKE_INSTALL_DATADIR}/sightline)

if(BUILD_TESTING)
  enable_testing()
  add_subdirectory(tests)
endif()
if(SIGHTLINE_BENCHMARK)
  add_subdirectory(tests/bench)
endif()
