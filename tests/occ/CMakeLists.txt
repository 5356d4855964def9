papillon_test(simulated LIBRARIES papi_sim SOURCES
    blocks.c energy.c generator.c names.c powercap.c readings.c simulated.c tearing.c)

papillon_test(real_image SOURCES real_image.c sysroot.c LIBRARIES papi_shared)
target_compile_definitions(test_occ_real_image PRIVATE
                           BLOCKGEN="$<TARGET_FILE:papillon-occ-blockgen>")
add_dependencies(test_occ_real_image papillon-occ-blockgen)

add_test(NAME occ/oracle COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/oracle.sh
                                 ${CMAKE_CROSSCOMPILING_EMULATOR} $<TARGET_FILE:papillon-occ-blockgen>)
set_tests_properties(occ/oracle PROPERTIES SKIP_RETURN_CODE 77)

if(TARGET papillon)
    papillon_test(commands STARTS_PROGRAMS SOURCES commands.c sysroot.c
                  LIBRARIES papi_shared ${JANSSON_LIBRARY})
    target_include_directories(test_occ_commands SYSTEM PRIVATE ${JANSSON_INCLUDE_DIR})
    # Releases must go on opening this capture, so it is never written anew.
    target_compile_definitions(test_occ_commands PRIVATE
        CAPTURE="${PROJECT_SOURCE_DIR}/tests/stored/format-1/capture/node"
        BLOCKGEN="$<TARGET_FILE:papillon-occ-blockgen>" PAPILLON_PROGRAM="$<TARGET_FILE:papillon>")
    add_dependencies(test_occ_commands papillon papillon-occ-blockgen)
endif()
