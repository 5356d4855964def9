# SPDX-License-Identifier: GPL-2.0-or-later
# sim/traced has looked for Valgrind.
if(NOT TARGET sim_traced)
    return()
endif()

# Valgrind's core is the whole run time of the tool: it has no libc, and a fixed address.
# Flags for coverage, fuzzing or hardening would need more.
set(CMAKE_C_FLAGS "")
set(CMAKE_EXE_LINKER_FLAGS "")
add_executable(trace_tool cells.c decode.c emit.c fused.c gaps.c goals.c instrument.c main.c messages.c
               models.c paths.c predictor.c prune.c sharers.c stack.c store.c stretches.c threads.c)
target_include_directories(trace_tool PRIVATE ${PROJECT_SOURCE_DIR}/sim)
target_include_directories(trace_tool SYSTEM PRIVATE ${VALGRIND_INCLUDE_DIRS})
target_compile_definitions(trace_tool PRIVATE VGA_amd64 VGO_linux VGP_amd64_linux
                           VGPV_amd64_linux_vanilla)
target_compile_options(trace_tool PRIVATE -O2 -fno-pie -fno-stack-protector -fno-strict-aliasing
                       -fno-builtin -U_FORTIFY_SOURCE)
# The core must lie below 2 GiB, and a program's static arrays below the core.
set(load_address 0x78000000)
foreach(name debugLog do_syscall pre_exec_check should_we_trace_this_child write)
    target_link_options(trace_tool PRIVATE LINKER:--wrap=vgPlain_${name})
endforeach()
target_link_options(trace_tool PRIVATE -static -no-pie -nostdlib LINKER:-u,_start
                    LINKER:-Ttext-segment=${load_address} LINKER:--wrap=vgPlain_di_notify_mmap
                    LINKER:--wrap=sanityCheckIRSB LINKER:--wrap=h_generic_calc_MAddF32
                    LINKER:--wrap=h_generic_calc_MAddF64)
find_library(VALGRIND_GCC_SUPPORT gcc-sup-amd64-linux HINTS ${VALGRIND_LIBRARY_DIRS})
target_link_libraries(trace_tool PRIVATE papillon_source ${VALGRIND_LDFLAGS}
                      $<$<BOOL:${VALGRIND_GCC_SUPPORT}>:${VALGRIND_GCC_SUPPORT}>)
set_target_properties(trace_tool PROPERTIES OUTPUT_NAME papillon-trace-tool
                      POSITION_INDEPENDENT_CODE OFF)

add_executable(trace_launcher launcher.c)
target_compile_definitions(trace_launcher PRIVATE VALGRIND_FOLDER="${VALGRIND_FOLDER}"
                           VALGRIND_PRELOAD="${VALGRIND_PRELOAD}")
target_link_libraries(trace_launcher PRIVATE papillon_source)
set_target_properties(trace_launcher PROPERTIES OUTPUT_NAME papillon-trace)
add_dependencies(trace_launcher trace_tool)
add_dependencies(papi_sim trace_launcher)

set_target_properties(trace_tool trace_launcher PROPERTIES
                      RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/libexec)
install(TARGETS trace_tool trace_launcher RUNTIME DESTINATION libexec)
install(FILES NOTICE COPYING DESTINATION share/doc/papillon/valgrind_tool)
