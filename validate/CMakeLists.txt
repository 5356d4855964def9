option(PAPILLON_STATIC "Link papillon-validate statically, to copy it to a node" OFF)

add_library(validate_checks OBJECT
    command.c counts.c loop.c node.c power.c sets.c software_defined.c subject.c tap.c work.c)
target_link_libraries(validate_checks PRIVATE papillon_source)
add_library(validate_main OBJECT main.c)
target_link_libraries(validate_main PRIVATE papillon_source)

# As a target, cli_support would bring the shared libsde along; this takes its archive alone.
set(program validate_main validate_checks $<TARGET_FILE:cli_support> m rt ${CMAKE_DL_LIBS})

if(PAPILLON_STATIC OR PAPILLON_SYSTEM STREQUAL cnk)
    cli_link(papillon-validate "${program}" "papi_static;sde_static" bin "")
    target_link_options(papillon-validate PRIVATE -static)
else()
    cli_link(papillon-validate "${program}" "papi_shared;sde_shared" bin $ORIGIN/../lib)
endif()

if(TARGET papi_sim)
    cli_link(papillon-validate-sim "${program}" "papi_sim;sde_shared" libexec
             "$ORIGIN/../lib/papillon/sim;$ORIGIN/../lib")
    target_link_options(papillon-validate-sim PRIVATE LINKER:--disable-new-dtags)
    add_dependencies(papillon-validate papillon-validate-sim)
endif()
