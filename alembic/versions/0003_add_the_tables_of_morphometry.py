"""Add the tables of morphometry."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0001"


def upgrade() -> None:
    op.create_table(
        "segmenter",
        sa.Column("id", sa.Uuid(), nullable=False),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("owner_id", sa.Uuid(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("outline_keys", sa.JSON(), nullable=False),
        sa.Column("check_key", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(["owner_id"], ["user.id"], name=op.f("fk_segmenter_owner_id")),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_segmenter")),
    )
    with op.batch_alter_table("segmenter", schema=None) as batch_op:
        batch_op.create_index(batch_op.f("ix_segmenter_owner_id"), ["owner_id"], unique=False)

    op.create_table(
        "handcrafted_table",
        sa.Column("id", sa.Uuid(), nullable=False),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("statistic", sa.Text(), nullable=False),
        sa.Column("paths", sa.JSON(none_as_null=True), nullable=False),
        sa.Column("cohort_id", sa.Uuid(), nullable=False),
        sa.Column("check_key", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(
            ["cohort_id"], ["cohort.id"], name=op.f("fk_handcrafted_table_cohort_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_handcrafted_table")),
    )
    with op.batch_alter_table("handcrafted_table", schema=None) as batch_op:
        batch_op.create_index(batch_op.f("ix_handcrafted_table_cohort_id"), ["cohort_id"], unique=False)

    op.create_table(
        "layer_choice",
        sa.Column("id", sa.Uuid(), nullable=False),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("layer", sa.Text(), nullable=False),
        sa.Column("structure", sa.Text(), nullable=True),
        sa.Column("cohort_id", sa.Uuid(), nullable=False),
        sa.ForeignKeyConstraint(
            ["cohort_id"], ["cohort.id"], name=op.f("fk_layer_choice_cohort_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_layer_choice")),
        sa.UniqueConstraint("cohort_id", "layer", name=op.f("uq_layer_choice_cohort_id_layer")),
    )
    with op.batch_alter_table("layer_choice", schema=None) as batch_op:
        batch_op.create_index(batch_op.f("ix_layer_choice_cohort_id"), ["cohort_id"], unique=False)

    op.create_table(
        "measurement",
        sa.Column("id", sa.Uuid(), nullable=False),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("settings", sa.JSON(none_as_null=True), nullable=False),
        sa.Column("state", sa.Text(), nullable=False),
        sa.Column("error", sa.Text(), nullable=True),
        sa.Column("started_at", sa.DateTime(timezone=True), nullable=True),
        sa.Column("recipe", sa.JSON(none_as_null=True), nullable=True),
        sa.Column("result", sa.JSON(none_as_null=True), nullable=True),
        sa.Column("wanted_keys", sa.JSON(), nullable=False),
        sa.Column("result_keys", sa.JSON(), nullable=False),
        sa.Column("cohort_id", sa.Uuid(), nullable=False),
        sa.ForeignKeyConstraint(
            ["cohort_id"], ["cohort.id"], name=op.f("fk_measurement_cohort_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_measurement")),
        sa.UniqueConstraint("cohort_id", name=op.f("uq_measurement_cohort_id")),
    )
    with op.batch_alter_table("measurement", schema=None) as batch_op:
        batch_op.create_index(batch_op.f("ix_measurement_cohort_id"), ["cohort_id"], unique=False)
        batch_op.create_index(batch_op.f("ix_measurement_state"), ["state"], unique=False)

    op.create_table(
        "outline_file",
        sa.Column("id", sa.Uuid(), nullable=False),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("file", sa.JSON(none_as_null=True), nullable=False),
        sa.Column("scale", sa.Double(), nullable=False),
        sa.Column("cohort_id", sa.Uuid(), nullable=False),
        sa.Column("check_key", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(
            ["cohort_id"], ["cohort.id"], name=op.f("fk_outline_file_cohort_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_outline_file")),
    )
    with op.batch_alter_table("outline_file", schema=None) as batch_op:
        batch_op.create_index(batch_op.f("ix_outline_file_cohort_id"), ["cohort_id"], unique=False)

    op.create_table(
        "fusion",
        sa.Column("id", sa.Uuid(), nullable=False),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("outcome_set_id", sa.Uuid(), nullable=True),
        sa.Column("settings", sa.JSON(none_as_null=True), nullable=False),
        sa.Column("state", sa.Text(), nullable=False),
        sa.Column("error", sa.Text(), nullable=True),
        sa.Column("started_at", sa.DateTime(timezone=True), nullable=True),
        sa.Column("recipe", sa.JSON(none_as_null=True), nullable=True),
        sa.Column("result", sa.JSON(none_as_null=True), nullable=True),
        sa.Column("wanted_keys", sa.JSON(), nullable=False),
        sa.Column("result_keys", sa.JSON(), nullable=False),
        sa.Column("cohort_id", sa.Uuid(), nullable=False),
        sa.ForeignKeyConstraint(["cohort_id"], ["cohort.id"], name=op.f("fk_fusion_cohort_id"), ondelete="CASCADE"),
        sa.ForeignKeyConstraint(
            ["outcome_set_id"], ["outcome_set.id"], name=op.f("fk_fusion_outcome_set_id"), ondelete="SET NULL"
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_fusion")),
    )
    with op.batch_alter_table("fusion", schema=None) as batch_op:
        batch_op.create_index(batch_op.f("ix_fusion_cohort_id"), ["cohort_id"], unique=False)
        batch_op.create_index(batch_op.f("ix_fusion_state"), ["state"], unique=False)
