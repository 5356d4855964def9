target_sources(cli_commands PRIVATE capture.c choice.c command.c meters.c node_files.c occ.c
               overlaps.c)
