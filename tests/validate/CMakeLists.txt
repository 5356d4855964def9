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

# The tool counts the loop's real instructions, which checks the known answers themselves.
if(TARGET trace_tool AND TARGET papillon AND NOT PAPILLON_STATIC)
    add_test(NAME validate/traced COMMAND papillon --sim power9 --source traced run --quiet --
             $<TARGET_FILE:papillon-validate> --skip "*against*" --skip "* of *")
    set_tests_properties(validate/traced PROPERTIES FAIL_REGULAR_EXPRESSION "not ok"
                         PASS_REGULAR_EXPRESSION "PAPI_FP_OPS over 200000 loop passes: 2600000,")
else()
    papillon_skipped_test(traced "it needs the Valgrind tool, and a dynamic link")
endif()
