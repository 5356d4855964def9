embed_page(page page.html)
embed_page(intervals intervals.html)

file(GLOB more_metrics CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/src/backends/*/metrics.json)
file(READ metrics.json metrics)
foreach(file IN LISTS more_metrics)
    file(READ ${file} text)
    string(APPEND metrics ",${text}")
endforeach()
embed(metrics "[${metrics}]")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS metrics.json ${more_metrics})

add_library(cli_results STATIC
    as_csv.c as_json.c as_prometheus.c as_table.c comparison.c formats.c merge.c metrics.c overlap.c
    intervals.c intervals_as_json.c json_members.c table_of_intervals.c
    result.c rows.c table_in_brief.c table_in_full.c table_of_changes.c
    table_of_code.c table_of_command.c table_of_meters.c
    table_of_paths.c table_of_ranks.c table_of_sensors.c trend.c
    ../../common/formula.c ../../common/quality.c)
set_target_properties(cli_results PROPERTIES ARCHIVE_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
target_include_directories(cli_results PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_include_directories(cli_results SYSTEM PUBLIC ${JANSSON_INCLUDE_DIR})
target_link_libraries(cli_results PUBLIC cli_support ${JANSSON_LIBRARY})
