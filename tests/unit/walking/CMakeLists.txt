add_library(walking-test-support STATIC ff7_files.c)
target_include_directories(walking-test-support PUBLIC .)
target_link_libraries(walking-test-support PUBLIC test-support oracle)
