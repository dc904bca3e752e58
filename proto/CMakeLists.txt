pkg_check_modules(PROTOBUF_C REQUIRED IMPORTED_TARGET libprotobuf-c)
find_program(PROTOC protoc REQUIRED)
find_program(PROTOC_GEN_C protoc-gen-c REQUIRED)

set(generated ${CMAKE_CURRENT_BINARY_DIR}/generated)
set(protoc_c ${PROTOC} --plugin=${PROTOC_GEN_C} --c_out=${generated})
file(MAKE_DIRECTORY ${generated})

# The generator reads protoc's description of the schema, comments included.
add_custom_command(
  OUTPUT ${generated}/descriptor.pb-c.c ${generated}/descriptor.pb-c.h
  COMMAND ${protoc_c} --proto_path=${CMAKE_CURRENT_SOURCE_DIR}/generator descriptor.proto
  DEPENDS generator/descriptor.proto
  VERBATIM)
file(GLOB generator_sources CONFIGURE_DEPENDS generator/*.c)
add_executable(sightline-generator ${generator_sources} ${generated}/descriptor.pb-c.c)
target_include_directories(sightline-generator SYSTEM PRIVATE ${generated})
target_link_libraries(sightline-generator PRIVATE sightline-common PkgConfig::PROTOBUF_C)
set_target_properties(sightline-generator PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

# sightline.batch.c is for the client to compile, sightline.handlers.c for the daemon, and
# sightline.bytes.c for the gateway. The last three are for the TypeScript and C# clients.
set(outputs pb-c.h pb-c.c layouts.h layouts.c operations.h operations.c handlers.h handlers.c batch.c
            bytes.c types.ts operations.ts cs)
list(TRANSFORM outputs PREPEND ${generated}/sightline.)
add_custom_command(
  OUTPUT ${outputs}
  COMMAND ${PROTOC} --proto_path=${CMAKE_CURRENT_SOURCE_DIR} --include_source_info
          --descriptor_set_out=sightline.binpb sightline.proto
  COMMAND sightline-generator sightline.binpb
  COMMAND ${protoc_c} --descriptor_set_in=sightline.retyped.binpb sightline.proto
  WORKING_DIRECTORY ${generated}
  DEPENDS sightline.proto sightline-generator
  VERBATIM)
set_source_files_properties(${generated}/descriptor.pb-c.c ${generated}/sightline.pb-c.c
                            PROPERTIES COMPILE_OPTIONS -w)
set(SIGHTLINE_GENERATED ${generated} PARENT_SCOPE)

file(GLOB codecs CONFIGURE_DEPENDS codec/*.c)
add_library(sightline-proto STATIC message.c ${codecs} ${generated}/sightline.pb-c.c
                                   ${generated}/sightline.layouts.c ${generated}/sightline.operations.c)
target_include_directories(sightline-proto PUBLIC .)
target_include_directories(sightline-proto SYSTEM PUBLIC ${generated})
target_link_libraries(sightline-proto PUBLIC sightline-io PkgConfig::PROTOBUF_C PRIVATE sightline-common)
# protobuf-c reaches the fields of generated structs through untyped pointers, and so do we.
target_compile_options(sightline-proto PUBLIC -fno-strict-aliasing)

install(FILES sightline.proto DESTINATION ${CMAKE_INSTALL_DATADIR}/sightline)
