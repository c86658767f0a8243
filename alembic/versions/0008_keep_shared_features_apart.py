"""Keep apart the features of slides that are added to a shared cohort."""

import sqlalchemy as sa
from alembic import op

revision = "0008"
down_revision = "0007"


def upgrade() -> None:
    op.add_column("slide", sa.Column("features_of", sa.Uuid()))
