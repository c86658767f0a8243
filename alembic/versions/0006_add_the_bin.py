"""Add the bin."""

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"

_BINNABLE = (
    *("cohort", "slide", "cohort_slide", "upload", "feature_set", "feature_file", "concept", "verdict"),
    *("patient", "outcome_table", "outcome_set", "analysis", "study", "study_member", "model", "dictionary"),
    *("outline_file", "layer_choice", "segmenter", "measurement", "handcrafted_table", "fusion"),
)


def upgrade() -> None:
    op.create_table(
        "bin_entry",
        sa.Column("id", sa.Uuid(), nullable=False),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("user_id", sa.Uuid(), nullable=False),
        sa.Column("cohort_id", sa.Uuid(), nullable=True),
        sa.ForeignKeyConstraint(["user_id"], ["user.id"], name=op.f("fk_bin_entry_user_id")),
        sa.ForeignKeyConstraint(["cohort_id"], ["cohort.id"], name=op.f("fk_bin_entry_cohort_id"), ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_bin_entry")),
    )
    for table in _BINNABLE:
        op.add_column(table, sa.Column("bin_id", sa.Uuid(), nullable=True))
    for table in ("model", "segmenter"):
        op.add_column(table, sa.Column("trained_in", sa.Uuid(), nullable=True))
    with op.batch_alter_table("concept") as concept:
        concept.drop_constraint(op.f("uq_concept_cohort_id_name"), type_="unique")
    live = sa.text("bin_id IS NULL")
    op.create_index(
        "ix_concept_name", "concept", ["cohort_id", "name"], unique=True, sqlite_where=live, postgresql_where=live
    )
