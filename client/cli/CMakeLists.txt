# Output, apart so that it can be tested alone.
add_library(sightline-cli-table STATIC table.c)
target_include_directories(sightline-cli-table PUBLIC .)
target_link_libraries(sightline-cli-table PUBLIC sightline-text sightline-rows PRIVATE sightline-common)

# sightline hands the commands that need large libraries over to sightline-full.
file(GLOB commands CONFIGURE_DEPENDS commands/*.c)
file(GLOB full_commands CONFIGURE_DEPENDS full/*.c)
add_library(sightline-cli-objects OBJECT
  arguments.c camera.c floors.c input.c main.c memories.c names.c query.c report.c run.c updates.c volumes.c ${commands})
target_link_libraries(sightline-cli-objects PUBLIC sightline-cli-table sightline-client sightline-proto m)
target_include_directories(sightline-cli-objects PUBLIC ../c)
target_compile_definitions(sightline-cli-objects PRIVATE
                           FULL_PROGRAM="${SIGHTLINE_HELPERS_FROM_PROGRAMS}/sightline-full")

add_executable(sightline-cli)
target_link_libraries(sightline-cli PRIVATE sightline-cli-objects)
target_link_options(sightline-cli PRIVATE -static-libstdc++ LINKER:--as-needed)
set_target_properties(sightline-cli PROPERTIES OUTPUT_NAME sightline)
install(TARGETS sightline-cli)

add_executable(sightline-full ${full_commands})
target_link_libraries(sightline-full PRIVATE sightline-cli-objects sightline-formats sightline-viewer)
sightline_helper(sightline-full)
add_dependencies(sightline-cli sightline-full)
