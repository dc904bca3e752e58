# Output, apart so that it can be tested alone.
add_library(sightline-cli-table STATIC table.c)
target_include_directories(sightline-cli-table PUBLIC .)
target_link_libraries(sightline-cli-table PUBLIC sightline-text sightline-rows PRIVATE sightline-common)

file(GLOB commands CONFIGURE_DEPENDS commands/*.c)
add_executable(sightline-cli
  arguments.c camera.c floors.c input.c main.c memories.c names.c query.c report.c run.c updates.c volumes.c ${commands})
target_link_libraries(sightline-cli PRIVATE sightline-cli-table sightline-client sightline-formats
                                            sightline-proto sightline-viewer m)
target_include_directories(sightline-cli PRIVATE ../c)
set_target_properties(sightline-cli PROPERTIES OUTPUT_NAME sightline)
install(TARGETS sightline-cli)
