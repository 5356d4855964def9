add_library(cli_ceilings STATIC choice.c layout.c measure.c mixes.c score.c team.c)
set_target_properties(cli_ceilings PROPERTIES ARCHIVE_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(cli_ceilings PUBLIC cli_support Threads::Threads)
target_link_libraries(cli_commands PUBLIC cli_ceilings)

# ceilings_kernels(ID NAME BITS CHAINS FLAG...)
#
# Builds kernels.c as kernels_ID, which choice.c lists. A peak is true only of optimised code with
# nothing added to it, so these options overrule those of every kind of build.
function(ceilings_kernels id name bits chains)
    set(target cli_ceilings_${id})
    add_library(${target} OBJECT kernels.c)
    target_link_libraries(${target} PRIVATE papillon_source)
    target_compile_definitions(${target} PRIVATE
        KERNELS=kernels_${id} NAME="${name}" BITS=${bits} CHAINS=${chains})
    target_compile_options(${target} PRIVATE
        -O2 -fno-fast-math -ffp-contract=fast -fno-tree-vectorize -fno-tree-slp-vectorize
        -falign-loops=64 -fno-sanitize=all -fno-profile-arcs -fno-test-coverage -fno-lto ${ARGN})
    target_sources(cli_ceilings PRIVATE $<TARGET_OBJECTS:${target}>)
endfunction()

if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
    # Tuned for some CPUs, gcc keeps a chain's multiplication and addition apart.
    ceilings_kernels(avx512 AVX-512 512 24 -mtune=haswell -mavx512f -mfma)
    ceilings_kernels(avx2 AVX2+FMA 256 12 -mtune=haswell -mavx2 -mfma)
    ceilings_kernels(avx AVX 256 12 -mavx)
    ceilings_kernels(plain SSE2 128 12)
elseif(CMAKE_SYSTEM_PROCESSOR STREQUAL aarch64)
    ceilings_kernels(sve512 SVE 512 24 -march=armv8.2-a+sve -msve-vector-bits=512)
    ceilings_kernels(sve256 SVE 256 24 -march=armv8.2-a+sve -msve-vector-bits=256)
    ceilings_kernels(plain NEON 128 24)
else()
    if(CMAKE_SYSTEM_PROCESSOR MATCHES ^ppc64)
        ceilings_kernels(vsx VSX 128 24 -mvsx)
    endif()
    ceilings_kernels(plain "portable C" 128 12)
endif()
