if(NOT TARGET cli_symbols)
    papillon_skipped_test(symbols "this build has no libdw")
    return()
endif()

# What is profiled is built the same way under every preset.
set(as_users_build -O2 -g -fomit-frame-pointer -fno-optimize-sibling-calls
    -fno-sanitize=all -fno-profile-arcs -fno-lto)

add_library(landmarks MODULE landmarks.c)
set_target_properties(landmarks PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
target_compile_options(landmarks PRIVATE ${as_users_build})
target_link_options(landmarks PRIVATE -fno-sanitize=all LINKER:--build-id)

# The libraries without the strict warnings that come with them.
set(parts cli_symbols cli_profile cli_results cli_support)
list(TRANSFORM parts REPLACE ".+" "$<TARGET_FILE:\\0>" OUTPUT_VARIABLE archives)
papillon_test(symbols SOURCES symbols.c LIBRARIES ${archives} ${JANSSON_LIBRARY} ${CMAKE_DL_LIBS}
              STARTS_PROGRAMS)
add_dependencies(test_sampling_symbols ${parts} landmarks)
target_include_directories(test_sampling_symbols PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_include_directories(test_sampling_symbols SYSTEM PRIVATE ${LIBDW_INCLUDE_DIR})
target_compile_definitions(test_sampling_symbols PRIVATE LANDMARKS="$<TARGET_FILE:landmarks>"
                           LANDMARKS_SOURCE="${CMAKE_CURRENT_SOURCE_DIR}/landmarks.c")

foreach(name crowd gaps)
    papillon_test(${name} SOURCES ${name}.c
                  LIBRARIES $<TARGET_FILE:cli_sampling> ${archives} ${JANSSON_LIBRARY}
                            ${CMAKE_DL_LIBS} m)
    add_dependencies(test_sampling_${name} cli_sampling ${parts})
    target_include_directories(test_sampling_${name} PRIVATE ${PROJECT_SOURCE_DIR}/src)
    target_include_directories(test_sampling_${name} SYSTEM PRIVATE ${LIBDW_INCLUDE_DIR})
endforeach()

add_executable(subject subject.c)
target_compile_options(subject PRIVATE ${as_users_build})
target_link_options(subject PRIVATE -fno-sanitize=all)
target_link_libraries(subject PRIVATE Threads::Threads ${CMAKE_DL_LIBS})

papillon_test(kernel SOURCES kernel.c LIBRARIES cli_shell)
add_dependencies(test_sampling_kernel papillon subject landmarks)
target_compile_definitions(test_sampling_kernel PRIVATE SUBJECT="$<TARGET_FILE:subject>"
                           LANDMARKS="$<TARGET_FILE:landmarks>")

papillon_test(budget SOURCES budget.c ${PROJECT_SOURCE_DIR}/src/cli/sampling/budget.c)
target_include_directories(test_sampling_budget PRIVATE ${PROJECT_SOURCE_DIR}/src)
