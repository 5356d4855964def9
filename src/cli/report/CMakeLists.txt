# The page becomes a C string.
file(READ page.html page HEX)
string(REGEX REPLACE "(..)" "\\\\x\\1" page "${page}")
file(CONFIGURE OUTPUT page.inc CONTENT "\"${page}\"\n" @ONLY)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS page.html)

# What reads, merges and prints reports stands apart from the commands, for the fuzzer to link.
add_library(cli_report STATIC as_csv.c as_html.c as_json.c as_table.c as_trace.c comparison.c
                              derived.c details.c formats.c profile.c scanner.c sources.c tree.c)
set_target_properties(cli_report PROPERTIES ARCHIVE_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
target_include_directories(cli_report PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_include_directories(cli_report SYSTEM PUBLIC ${JANSSON_INCLUDE_DIR})
target_link_libraries(cli_report PUBLIC cli_support ${JANSSON_LIBRARY})

target_sources(cli_commands PRIVATE diff.c report.c run.c)
target_link_libraries(cli_commands PUBLIC cli_report)
