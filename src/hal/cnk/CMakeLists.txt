# The HAL of a Blue Gene/Q compute node, built against IBM's driver in PAPILLON_BGPM_ROOT.
if(NOT EXISTS ${PAPILLON_BGPM_ROOT}/bgpm/include/bgpm.h)
    message(FATAL_ERROR "${PAPILLON_BGPM_ROOT} has no bgpm/include/bgpm.h; set PAPILLON_BGPM_ROOT "
                        "to IBM's driver folder, usually /bgsys/drivers/ppcfloor")
endif()

add_library(bgpm_headers INTERFACE)
target_include_directories(bgpm_headers SYSTEM INTERFACE
                           ${PAPILLON_BGPM_ROOT} ${PAPILLON_BGPM_ROOT}/spi/include/kernel/cnk)
target_compile_definitions(bgpm_headers INTERFACE __bgq__)
# Without this, every object would define the headers' "extern inline" functions.
target_compile_options(bgpm_headers INTERFACE -fgnu89-inline)

target_link_libraries(papi_static PRIVATE ${PAPILLON_BGPM_ROOT}/bgpm/lib/libbgpm.a rt stdc++)

papillon_objects(hal_cnk LAYER SUBSTRATE LINKS static SOURCES clock.c system.c timer.c)
target_link_libraries(hal_cnk PRIVATE bgpm_headers)

# These ask nothing of Linux that this kernel lacks.
set(from_linux environment.c files.c lines.c memory.c origin.c process.c resident_shared.c
               signals.c task.c)
list(TRANSFORM from_linux PREPEND ../linux/)
papillon_objects(hal_cnk_libc LAYER SUBSTRATE LINKS static SOURCES ${from_linux})
