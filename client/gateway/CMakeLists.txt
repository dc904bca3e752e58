pkg_check_modules(GATEWAY_HTTP REQUIRED IMPORTED_TARGET GLOBAL libmicrohttpd)

set(bytes_fields ${SIGHTLINE_GENERATED}/sightline.bytes.c)
set_source_files_properties(${bytes_fields} PROPERTIES GENERATED ON)
add_library(sightline-gateway STATIC access.c bridge.c from_json.c json.c peer.c server.c to_json.c
                                     ${bytes_fields})
target_include_directories(sightline-gateway PUBLIC .. PRIVATE ../c)
target_link_libraries(sightline-gateway
  PUBLIC sightline-client sightline-proto
  PRIVATE sightline-common sightline-rows sightline-text PkgConfig::GATEWAY_HTTP PkgConfig::JANSSON m)
