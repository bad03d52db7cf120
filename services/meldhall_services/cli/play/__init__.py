"""The commands that `meldhall --help` lists under Play."""
