pkg_check_modules(CLI_JANSSON REQUIRED IMPORTED_TARGET GLOBAL jansson)
find_path(CSV_INCLUDE_DIR csv.h REQUIRED)
find_library(CSV_LIBRARY csv REQUIRED)

# Input and output, apart so that they can be tested alone.
add_library(sightline-cli-io STATIC fields.c header.c rows.c table.c)
target_include_directories(sightline-cli-io PUBLIC .)
target_include_directories(sightline-cli-io SYSTEM PUBLIC ${CSV_INCLUDE_DIR})
target_link_libraries(sightline-cli-io PUBLIC sightline-text
                                       PRIVATE sightline-common PkgConfig::CLI_JANSSON ${CSV_LIBRARY})

file(GLOB commands CONFIGURE_DEPENDS commands/*.c)
add_executable(sightline-cli
  arguments.c camera.c floors.c main.c memories.c names.c query.c run.c updates.c ${commands})
target_link_libraries(sightline-cli PRIVATE sightline-cli-io sightline-client sightline-formats
                                            sightline-proto sightline-viewer m)
target_include_directories(sightline-cli PRIVATE ../c)
set_target_properties(sightline-cli PROPERTIES OUTPUT_NAME sightline)
install(TARGETS sightline-cli)
