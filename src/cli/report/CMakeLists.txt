# What reads reports stands apart from the commands, for the fuzzer to link.
add_library(cli_report STATIC command_reader.c mapping.c papi6_reader.c
                              region_details.c region_file.c
                              region_reader.c region_team.c run_notes.c runs.c saved.c scanner.c
                              series.c series_csv.c series_sums.c
                              sources.c stated.c trace.c visits.c)
set_target_properties(cli_report PROPERTIES ARCHIVE_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(cli_report PUBLIC cli_results)

target_sources(cli_commands PRIVATE diff.c ending.c report.c run.c view.c)
target_link_libraries(cli_commands PUBLIC cli_report)
