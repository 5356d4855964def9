target_link_libraries(${target} PRIVATE occ_blockgen)
