# A roofline as data, which report reads too.
add_library(cli_roofline STATIC as_page.c as_table.c chart.c labels.c reader.c roofline.c verdict.c
                                wording.c writer.c)
set_target_properties(cli_roofline PROPERTIES ARCHIVE_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(cli_roofline PUBLIC cli_report)

embed_page(roofline_page page.html)
target_include_directories(cli_roofline PRIVATE ${CMAKE_CURRENT_BINARY_DIR})

target_sources(cli_commands PRIVATE command.c counters.c joining.c progress.c roofs.c runs.c
                                    taking.c work.c)
target_link_libraries(cli_commands PUBLIC cli_roofline)
