if(NOT LIBDW_INCLUDE_DIR)
    return()
endif()

add_library(cli_symbols STATIC
    image.c libdw.c lines.c module.c names.c numbering.c spans.c symbols.c)
set_target_properties(cli_symbols PROPERTIES ARCHIVE_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
target_include_directories(cli_symbols SYSTEM PUBLIC ${LIBDW_INCLUDE_DIR})
target_link_libraries(cli_symbols PUBLIC cli_profile)
