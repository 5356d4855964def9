target_sources(cli_commands PRIVATE capture.c command.c logs.c manifest.c node.c table.c)
