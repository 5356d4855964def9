target_link_libraries(${target} PRIVATE sde_shared)
