if(LIBDW_INCLUDE_DIR)
    target_sources(cli_commands PRIVATE collector.c tree.c weights.c)
    target_link_libraries(cli_commands PUBLIC cli_symbols)
endif()
