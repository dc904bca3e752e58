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

add_executable(sightline-reader reader/main.c)
target_include_directories(sightline-reader PRIVATE .)
target_link_libraries(sightline-reader PRIVATE sightline-formats sightline-proto)
sightline_helper(sightline-reader)

file(GLOB daemon_sources CONFIGURE_DEPENDS load/*.c net/*.c settings/*.c)
add_executable(sightlined main.c ${daemon_sources} ops/monitor.c ops/notify.c)
target_link_libraries(sightlined PRIVATE sightline-service sightline-common PkgConfig::LIBUV
                                         PkgConfig::SERVER_HTTP)
target_compile_definitions(sightlined PRIVATE
  SIGHTLINE_READER_FROM_DAEMON="${SIGHTLINE_HELPERS_FROM_PROGRAMS}/sightline-reader")
add_dependencies(sightlined sightline-reader)

install(TARGETS sightlined)
