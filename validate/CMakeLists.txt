option(PAPILLON_STATIC "Link papillon-validate statically, to copy it to a node" OFF)

add_library(validate_checks OBJECT
    command.c counts.c loop.c power.c sets.c software_defined.c subject.c tap.c work.c)
target_link_libraries(validate_checks PUBLIC papillon_source Threads::Threads m ${CMAKE_DL_LIBS})

# cli_support would bring the shared libsde along, so this takes its archive alone.
add_library(validate_program INTERFACE)
target_sources(validate_program INTERFACE $<TARGET_OBJECTS:validate_checks>)
target_link_libraries(validate_program INTERFACE $<TARGET_FILE:cli_support> Threads::Threads m
                      ${CMAKE_DL_LIBS})

add_library(validate_main OBJECT main.c)
target_link_libraries(validate_main PRIVATE papillon_source INTERFACE validate_program)

if(PAPILLON_STATIC OR PAPILLON_SYSTEM STREQUAL cnk)
    cli_link(papillon-validate validate_main "papi_static;sde_static" bin "")
    target_link_options(papillon-validate PRIVATE -static)
else()
    cli_link(papillon-validate validate_main "papi_shared;sde_shared" bin $ORIGIN/../lib)
endif()

if(TARGET papi_sim)
    cli_link(papillon-validate-sim validate_main "papi_sim;sde_shared" libexec
             "$ORIGIN/../lib/papillon/sim;$ORIGIN/../lib")
    target_link_options(papillon-validate-sim PRIVATE LINKER:--disable-new-dtags)
    add_dependencies(papillon-validate papillon-validate-sim)
endif()
