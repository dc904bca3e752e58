pkg_check_modules(LIBUV REQUIRED IMPORTED_TARGET libuv>=1.44)

add_library(sightline-service STATIC
  ops/log.c
  service/admission.c service/host.c service/instances.c service/operations.c service/registry.c
  service/reply.c service/service.c service/uploads.c
  service/handlers/play.c service/handlers/queries.c service/handlers/served.c)
target_include_directories(sightline-service PUBLIC .)
target_link_libraries(sightline-service PUBLIC sightline sightline-text Threads::Threads
                                        PRIVATE sightline-support)

add_executable(sightlined load.c main.c net/connection.c net/server.c net/worker.c)
target_link_libraries(sightlined PRIVATE sightline-service sightline-formats PkgConfig::LIBUV)
install(TARGETS sightlined)
