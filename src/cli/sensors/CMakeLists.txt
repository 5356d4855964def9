target_sources(cli_commands PRIVATE capture.c command.c node.c)
