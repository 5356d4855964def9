if(NOT LIBDW_INCLUDE_DIR)
    return()
endif()

add_library(cli_sampling STATIC
    budget.c buffers.c crowd.c events.c gaps.c paths.c processes.c registers.c ring.c rules.c
    tally.c)
set_target_properties(cli_sampling PROPERTIES ARCHIVE_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(cli_sampling PUBLIC cli_symbols)

target_sources(cli_commands PRIVATE collector.c)
target_link_libraries(cli_commands PUBLIC cli_sampling)
