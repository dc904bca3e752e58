add_library(test-harness STATIC harness/daemon.c harness/process.c harness/raw.c)
target_include_directories(test-harness PUBLIC .)
target_link_libraries(test-harness PUBLIC test-frames sightline-client)
target_compile_definitions(test-harness PUBLIC DAEMON_PROGRAM="$<TARGET_FILE:sightlined>"
                                               CLI_PROGRAM="$<TARGET_FILE:sightline-cli>")
add_dependencies(test-harness sightlined sightline-cli)

sightline_test(socket_answers SOURCES same_answers.c LIBRARIES test-harness sightline sightline-formats)
sightline_test(socket_levels SOURCES same_answers.c LIBRARIES test-harness sightline sightline-formats)
sightline_test(connections LIBRARIES test-harness)
sightline_test(client LIBRARIES test-harness)
sightline_test(daemon LIBRARIES test-harness)
sightline_test(cli LIBRARIES test-harness)
