# Language level, warnings and sanitizers, for everything in the project.
include(CheckCCompilerFlag)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_C_FLAGS_RELEASE "-O2 -DNDEBUG")
set(CMAKE_C_STANDARD 11)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(THREADS_PREFER_PTHREAD_FLAG ON)
find_package(Threads REQUIRED)
add_compile_definitions(_GNU_SOURCE)

if(PAPILLON_SANITIZE)
    add_compile_options(-fsanitize=${PAPILLON_SANITIZE} -fno-sanitize-recover=all
                        -fno-omit-frame-pointer)
    add_link_options(-fsanitize=${PAPILLON_SANITIZE})
endif()

# Link to this to compile product code: strict warnings, and includes such as "core/sets/set.h".
add_library(papillon_source INTERFACE)
target_include_directories(papillon_source INTERFACE
                           ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/src)
target_compile_definitions(papillon_source INTERFACE PPL_VERSION="${PROJECT_VERSION}")
target_compile_options(papillon_source INTERFACE
    -Wall -Wextra -Wconversion -Wshadow -Wstrict-prototypes -Wmissing-prototypes
    $<$<BOOL:${PAPILLON_WERROR}>:-Werror>)

find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)
# After the system's own folders, so that a cross build takes only this header from the host.
target_compile_options(papillon_source INTERFACE "SHELL:-idirafter ${XXHASH_INCLUDE_DIR}")
# xxHash 0.8.1 would use static_assert, which glibc before 2.16 lacks.
target_compile_options(papillon_source INTERFACE "-DXXH_STATIC_ASSERT(c)=_Static_assert(c,\"\")")

# With the sorting in Libraries.cmake, this packs the small variables into few pages.
target_compile_options(papillon_source INTERFACE -fdata-sections)

# Arm's linker would leave the library's own calls indirect.
check_c_compiler_flag(-fno-plt PAPILLON_HAS_NO_PLT)
if(PAPILLON_HAS_NO_PLT AND NOT CMAKE_SYSTEM_PROCESSOR STREQUAL aarch64)
    target_compile_options(papillon_source INTERFACE -fno-plt)
endif()

check_c_compiler_flag(-fno-semantic-interposition PAPILLON_HAS_NO_INTERPOSITION)
if(PAPILLON_HAS_NO_INTERPOSITION)
    target_compile_options(papillon_source INTERFACE -fno-semantic-interposition)
endif()
