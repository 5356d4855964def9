# In this order, since a formula may use the metrics of an earlier group.
set(rows "")
foreach(name cpi flops memory cache branch tlb topdown energy)
    file(READ ${name}.group text)
    embed(${name} "${text}")
    string(APPEND rows "{\"${name}\",\n#include \"${name}.inc\"\n},\n")
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${name}.group)
    install(FILES ${name}.group DESTINATION share/papillon/groups)
endforeach()
file(CONFIGURE OUTPUT groups.inc CONTENT "${rows}" @ONLY)

# What reads a group's file stands apart from the commands, for the fuzzer to link.
add_library(cli_groups STATIC catalog.c expression.c reader.c)
set_target_properties(cli_groups PROPERTIES ARCHIVE_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
target_include_directories(cli_groups PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(cli_groups PUBLIC cli_results)

target_sources(cli_commands PRIVATE explain.c groups.c recipe.c)
target_link_libraries(cli_commands PUBLIC cli_groups)
