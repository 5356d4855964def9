if(NOT TARGET cli_ceilings)
    return()
endif()

# The libraries without the strict warnings that come with them.
set(archives $<TARGET_FILE:cli_ceilings> $<TARGET_FILE:cli_support> Threads::Threads m)
include_directories(${PROJECT_SOURCE_DIR}/src)

foreach(name kernels layout measuring)
    papillon_test(${name} SOURCES ${name}.c LIBRARIES ${archives} papi_shared)
    add_dependencies(test_ceilings_${name} cli_ceilings)
endforeach()

if(NOT TARGET trace_tool)
    papillon_skipped_test(traced "this build has no Valgrind tool")
    return()
endif()

add_executable(test_ceilings_traced traced.c)
target_compile_options(test_ceilings_traced PRIVATE -O0 -Wall)
target_link_libraries(test_ceilings_traced PRIVATE test_kit ${archives} papi_shared)
target_link_options(test_ceilings_traced PRIVATE LINKER:--disable-new-dtags)
add_dependencies(test_ceilings_traced cli_ceilings papillon)
add_test(NAME ceilings/traced COMMAND papillon --sim linux --source traced run --quiet --
         $<TARGET_FILE:test_ceilings_traced>)
set_tests_properties(ceilings/traced PROPERTIES TIMEOUT 300)
