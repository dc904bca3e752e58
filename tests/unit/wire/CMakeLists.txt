add_library(test-frames STATIC frames.c)
target_link_libraries(test-frames PUBLIC test-support sightline-proto)

sightline_test(framing LIBRARIES test-frames)
sightline_test(decoding LIBRARIES test-frames)
sightline_test(service LIBRARIES test-frames sightline-service)
sightline_test(rows LIBRARIES sightline-cli-io)
sightline_test(table LIBRARIES sightline-cli-io PkgConfig::CLI_JANSSON)
