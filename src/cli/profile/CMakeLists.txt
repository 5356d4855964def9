# Profiles as data, which report and diff read too.
add_library(cli_profile STATIC
    changes.c grouping.c matching.c loading.c merging.c profile.c rank_notes.c reader.c
    views.c writer.c)
set_target_properties(cli_profile PROPERTIES ARCHIVE_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(cli_profile PUBLIC cli_report)

target_sources(cli_commands PRIVATE command.c)
target_link_libraries(cli_commands PUBLIC cli_profile)

embed_page(profile_page page.html)
target_include_directories(cli_profile PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_sources(cli_profile PRIVATE
    as_callgrind.c as_folded.c as_page.c as_source.c pictures.c source.c source_files.c tally.c)
