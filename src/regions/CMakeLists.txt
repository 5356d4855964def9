papillon_objects(regions LAYER HIGHLEVEL LINKS shared static sim SOURCES
    allowance.c arena.c bundles.c caller.c calls.c counters.c document.c events.c folder.c identity.c json.c
    log.c notes.c process.c saving.c snapshot.c team.c unseen.c whole.c)

# Reports are real files even on a simulated machine, so every link has the same part of the HAL.
papillon_objects(hal_posix LINKS shared static sim SOURCES
    ../hal/posix/background.c ../hal/posix/ending.c ../hal/posix/errand.c
    ../hal/posix/launcher_${PAPILLON_SYSTEM}.c
    ../hal/posix/output.c ../hal/posix/process.c)
if(PAPILLON_BGPM_ROOT)
    target_link_libraries(hal_posix PRIVATE bgpm_headers)
endif()
