target_link_libraries(${target} PRIVATE cli_ceilings)
