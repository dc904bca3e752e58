pkg_check_modules(LIBUV REQUIRED IMPORTED_TARGET libuv>=1.44)

add_library(sightline-service STATIC
  service/operations.c service/registry.c service/reply.c service/service.c)
target_include_directories(sightline-service PUBLIC .)
target_link_libraries(sightline-service PUBLIC sightline sightline-text)

add_executable(sightlined load.c main.c net/connection.c net/server.c net/worker.c ops/log.c)
target_link_libraries(sightlined PRIVATE sightline-service sightline-formats PkgConfig::LIBUV
                                         Threads::Threads)
install(TARGETS sightlined)
