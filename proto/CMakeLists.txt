pkg_check_modules(PROTOBUF_C REQUIRED IMPORTED_TARGET libprotobuf-c)
find_program(PROTOC protoc REQUIRED)
find_program(PROTOC_GEN_C protoc-gen-c REQUIRED)
find_path(UNISTRING_INCLUDE_DIR unistr.h REQUIRED)
find_library(UNISTRING_LIBRARY unistring REQUIRED)

set(generated ${CMAKE_CURRENT_BINARY_DIR}/generated)
file(MAKE_DIRECTORY ${generated})
add_custom_command(
  OUTPUT ${generated}/sightline.pb-c.c ${generated}/sightline.pb-c.h
  COMMAND ${PROTOC} --plugin=${PROTOC_GEN_C} --c_out=${generated}
          --proto_path=${CMAKE_CURRENT_SOURCE_DIR} sightline.proto
  DEPENDS sightline.proto
  VERBATIM)
set_source_files_properties(${generated}/sightline.pb-c.c PROPERTIES COMPILE_OPTIONS -w)

# The public types that the client has besides the core's.
add_library(sightline-served-types INTERFACE)
target_include_directories(sightline-served-types INTERFACE include)
target_link_libraries(sightline-served-types INTERFACE sightline-types)

file(GLOB codecs CONFIGURE_DEPENDS codec/*.c)
add_library(sightline-proto STATIC
  ${generated}/sightline.pb-c.c
  address.c arena.c buffer.c frame.c message.c world_argument.c ${codecs})
target_include_directories(sightline-proto PUBLIC . ${PROJECT_SOURCE_DIR}/common)
target_include_directories(sightline-proto SYSTEM PUBLIC ${generated})
target_link_libraries(sightline-proto PUBLIC sightline-served-types PkgConfig::PROTOBUF_C)
# protobuf-c reaches the fields of generated structs through untyped pointers, and so do we.
target_compile_options(sightline-proto PUBLIC -fno-strict-aliasing)

# Apart, so that the client library does not need libunistring.
add_library(sightline-text STATIC text.c)
target_include_directories(sightline-text SYSTEM PUBLIC ${UNISTRING_INCLUDE_DIR})
target_link_libraries(sightline-text PUBLIC sightline-proto ${UNISTRING_LIBRARY})

install(FILES sightline.proto DESTINATION ${CMAKE_INSTALL_DATADIR}/sightline)
