pkg_check_modules(PROTOBUF_C REQUIRED IMPORTED_TARGET libprotobuf-c)
find_program(PROTOC protoc REQUIRED)
find_program(PROTOC_GEN_C protoc-gen-c REQUIRED)

set(generated ${CMAKE_CURRENT_BINARY_DIR}/generated)
file(MAKE_DIRECTORY ${generated})
add_custom_command(
  OUTPUT ${generated}/sightline.pb-c.c ${generated}/sightline.pb-c.h
  COMMAND ${PROTOC} --plugin=${PROTOC_GEN_C} --c_out=${generated}
          --proto_path=${CMAKE_CURRENT_SOURCE_DIR} sightline.proto
  DEPENDS sightline.proto
  VERBATIM)
set_source_files_properties(${generated}/sightline.pb-c.c PROPERTIES COMPILE_OPTIONS -w)

file(GLOB codecs CONFIGURE_DEPENDS codec/*.c)
add_library(sightline-proto STATIC ${generated}/sightline.pb-c.c message.c ${codecs})
target_include_directories(sightline-proto PUBLIC .)
target_include_directories(sightline-proto SYSTEM PUBLIC ${generated})
target_link_libraries(sightline-proto PUBLIC sightline-io PkgConfig::PROTOBUF_C)
# protobuf-c reaches the fields of generated structs through untyped pointers, and so do we.
target_compile_options(sightline-proto PUBLIC -fno-strict-aliasing)

install(FILES sightline.proto DESTINATION ${CMAKE_INSTALL_DATADIR}/sightline)
