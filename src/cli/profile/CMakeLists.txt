# Profiles as data, which report and diff read too.
add_library(cli_profile STATIC profile.c)
set_target_properties(cli_profile PROPERTIES ARCHIVE_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(cli_profile PUBLIC cli_results)
target_link_libraries(cli_commands PUBLIC cli_profile)
