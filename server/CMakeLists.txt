pkg_check_modules(LIBUV REQUIRED IMPORTED_TARGET GLOBAL libuv>=1.44)
pkg_check_modules(SERVER_HTTP REQUIRED IMPORTED_TARGET libmicrohttpd)
pkg_check_modules(SERVER_JANSSON REQUIRED IMPORTED_TARGET GLOBAL jansson)
add_compile_definitions(_GNU_SOURCE)

file(GLOB service_sources CONFIGURE_DEPENDS service/*.c service/handlers/*.c compute/*.c)
set(dispatch ${SIGHTLINE_GENERATED}/sightline.handlers.c)
set_source_files_properties(${dispatch} PROPERTIES GENERATED ON)
add_library(sightline-service STATIC ${service_sources} ${dispatch}
            ops/log.c ops/log_queue.c ops/memory.c ops/metrics.c ops/stats.c)
target_include_directories(sightline-service PUBLIC .)
target_link_libraries(sightline-service PUBLIC sightline sightline-proto sightline-text Threads::Threads
                                        PRIVATE sightline-common PkgConfig::SERVER_JANSSON m)

# The daemon finds the reader by the same relative path in the build tree as in an installed one.
set(reader_directory ${CMAKE_INSTALL_LIBEXECDIR}/sightline)
file(RELATIVE_PATH reader_from_daemon ${CMAKE_INSTALL_FULL_BINDIR}
     ${CMAKE_INSTALL_FULL_LIBEXECDIR}/sightline)

add_executable(sightline-reader reader/main.c)
target_include_directories(sightline-reader PRIVATE .)
target_link_libraries(sightline-reader PRIVATE sightline-formats sightline-proto)
set_target_properties(sightline-reader PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/${reader_from_daemon})

file(GLOB daemon_sources CONFIGURE_DEPENDS load/*.c net/*.c settings/*.c)
add_executable(sightlined main.c ${daemon_sources} ops/monitor.c ops/notify.c)
target_link_libraries(sightlined PRIVATE sightline-service sightline-common PkgConfig::LIBUV
                                         PkgConfig::SERVER_HTTP)
target_compile_definitions(sightlined PRIVATE
  SIGHTLINE_READER_FROM_DAEMON="${reader_from_daemon}/sightline-reader")
add_dependencies(sightlined sightline-reader)

install(TARGETS sightlined)
install(TARGETS sightline-reader DESTINATION ${reader_directory})
