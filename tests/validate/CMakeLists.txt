papillon_test(verdicts SOURCES verdicts.c
              LIBRARIES validate_checks $<TARGET_FILE:cli_support> papi_sim sde_shared)
target_include_directories(test_validate_verdicts PRIVATE
                           ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR}/validate)
target_link_options(test_validate_verdicts PRIVATE LINKER:--wrap=papillon_sim_run)

if(CMAKE_CROSSCOMPILING OR PAPILLON_STATIC)
    papillon_skipped_test(program "it needs a native build that is linked dynamically")
else()
    add_test(NAME validate/program COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/program.sh
                                           ${PROJECT_BINARY_DIR})
endif()
