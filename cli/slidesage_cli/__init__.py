"""The `slidesage` command. Each sub-command imports what it needs when it is called, so that `--help` is quick."""
