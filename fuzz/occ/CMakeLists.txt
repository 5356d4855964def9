include(${PROJECT_SOURCE_DIR}/cmake/Fuzzing.cmake)

papillon_fuzzer(SOURCES target.c scripted_file.c ${PROJECT_SOURCE_DIR}/src/common/error.c
                ${PROJECT_SOURCE_DIR}/src/hal/linux/resident_shared.c
                ${PROJECT_SOURCE_DIR}/src/hal/posix/errand.c
                LIBRARIES occ_backend backend_fixed)

# After a change to the generator or the script's format, the target fuzz_occ_corpus renews the seeds.
add_executable(fuzz_occ_seeds seeds.c)
target_link_libraries(fuzz_occ_seeds PRIVATE occ_blockgen papillon_source)
add_custom_target(fuzz_occ_corpus COMMAND fuzz_occ_seeds
                  WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/corpus)
