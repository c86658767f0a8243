"""Keep track of workers, and of whose turn it is."""

revision = "0007"
down_revision = "0006"


def upgrade() -> None:
    pass
