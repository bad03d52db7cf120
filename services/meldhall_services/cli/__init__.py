"""The `meldhall` command and its subcommands, grouped as `--help` groups them."""
