# Turns the constants of papi.h into another language's, at build time.

# papillon_write_constants(SCRIPT FOLDER FILE...): SCRIPT makes these files in FOLDER, which it
# knows as OUTPUT.
function(papillon_write_constants script folder)
    set(headers ${PROJECT_SOURCE_DIR}/include)
    add_custom_command(
        OUTPUT ${ARGN}
        COMMAND ${CMAKE_COMMAND} -DCOMPILER=${CMAKE_C_COMPILER} -DHEADERS=${headers}
                -DSCRATCH=${CMAKE_CURRENT_BINARY_DIR}/constants -DOUTPUT=${folder}
                -P ${CMAKE_CURRENT_SOURCE_DIR}/${script}
        DEPENDS ${script} ${CMAKE_CURRENT_FUNCTION_LIST_FILE} ${headers}/papi.h
                ${headers}/papiStdEventDefs.h
        VERBATIM)
endfunction()

# For such a script. The compiler works the values out and writes them into assembly text. Nothing
# that it builds is run, so this also serves a cross build.
function(read_constants names_variable values_variable)
    set(names "")
    foreach(header papi.h papiStdEventDefs.h)
        # Macros without parameters, and enumerators; an enumerator may share its line.
        file(READ ${HEADERS}/${header} text)
        string(REGEX REPLACE "/\\*[^*]*\\*+([^/*][^*]*\\*+)*/" "" text "${text}")
        string(REGEX MATCHALL "#define PAPIF?_[A-Za-z0-9_]+ |enum {[^}]*}" definitions "${text}")
        string(REGEX MATCHALL "PAPIF?_[A-Za-z0-9_]+" found "${definitions}")
        list(APPEND names ${found})
    endforeach()
    list(REMOVE_DUPLICATES names)
    list(FILTER names EXCLUDE REGEX "[a-z]")

    list(TRANSFORM names REPLACE ".+" "__asm__(\"# value %0\" : : \"i\"((int)(\\0)))"
         OUTPUT_VARIABLE statements)
    file(WRITE ${SCRATCH}.c "#include <papi.h>\nvoid constants(void) { ${statements}; }\n")
    execute_process(COMMAND ${COMPILER} -I${HEADERS} -S -o ${SCRATCH}.s ${SCRATCH}.c
                    COMMAND_ERROR_IS_FATAL ANY)
    file(STRINGS ${SCRATCH}.s values REGEX "# value ")
    list(TRANSFORM values REPLACE ".*# value [$#]?" "")

    set(${names_variable} ${names} PARENT_SCOPE)
    set(${values_variable} ${values} PARENT_SCOPE)
endfunction()
