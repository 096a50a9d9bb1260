"""`prosodic <tool>`: one module a tool, each with `add_arguments(parser)` and `run(args)`."""
